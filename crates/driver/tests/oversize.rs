//! Functions on which loop passes would take more than linear time are left to the other passes.

use std::fmt::Write;

use gyre::{Checks, Document, Options, Pipeline, Regex, Settings};

/// Loops inside each other. The innermost has an invariant product.
fn nest(depth: usize) -> String {
    let mut text = "declare i1 @again(i32)\ndefine void @f(i32 %n) {\nentry:\n".to_owned();
    for k in 0..depth {
        _ = writeln!(text, "br label %head{k}\nhead{k}:");
    }
    text += "%square = mul i32 %n, %n\n";
    for k in (0..depth).rev() {
        let argument = if k + 1 == depth { "%square" } else { "0" };
        _ = writeln!(text, "%more{k} = call i1 @again(i32 {argument})");
        _ = writeln!(text, "br i1 %more{k}, label %head{k}, label %after{k}\nafter{k}:");
    }
    text + "ret void\n}"
}

/// A loop with an invariant product, and as many exits as values that are used where those meet.
fn exits(count: usize) -> String {
    let mut text = "declare i1 @again(i32)\ndefine void @f(i32 %n) {\nentry:\n".to_owned();
    text += "br label %head0\nhead0:\n%square = mul i32 %n, %n\n";
    for k in 0..count {
        _ = writeln!(text, "%more{k} = call i1 @again(i32 %square)");
    }
    for k in 0..count {
        _ = writeln!(text, "br i1 %more{k}, label %stay{k}, label %exit\nstay{k}:");
    }
    text += "br label %head0\nexit:\n";
    for k in 0..count {
        _ = writeln!(text, "call i1 @again(i32 0) [ \"state\"(i1 %more{k}) ]");
    }
    text + "ret void\n}"
}

/// Whether `licm` has hoisted the product, and what was refused.
fn hoist(text: &str) -> (bool, String) {
    let pipeline = Pipeline::parse("loop(licm),dce,loop(licm)", &Options::default()).unwrap();
    let settings = Settings {
        checks: Checks { each_pass: true, ..Checks::default() },
        remarks_refused: Some(Regex::new("lcssa").unwrap()),
        ..Settings::default()
    };
    let (document, mut output, mut log) = (Document::parse(text).unwrap(), Vec::new(), Vec::new());
    gyre::optimize(&document, &pipeline, &settings, Some(&mut output), &mut log).unwrap();
    let [output, log] = [output, log].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.split_once("head0:").unwrap().0.contains(" = mul "), log)
}

#[test]
fn a_nest_may_be_128_loops_deep() {
    assert_eq!(hoist(&nest(128)), (true, String::new()));
    let (is_hoisted, log) = hoist(&nest(129));
    assert!(!is_hoisted && log.contains("a nest more than 128 loops deep"), "{log}");
}

#[test]
fn the_phis_of_exits_have_a_budget() {
    assert_eq!(hoist(&exits(200)), (true, String::new()));
    let (is_hoisted, log) = hoist(&exits(400));
    assert!(!is_hoisted && log.contains("leave by too many exits"), "{log}");
}
