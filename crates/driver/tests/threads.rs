//! The output, the log and the first error are the same on any number of threads.

use gyre::{Document, Options, Pipeline, Settings};

/// Enough functions for many batches. Each needs fresh metadata and an undeclared intrinsic.
fn module(count: usize) -> String {
    let function = |number: usize| {
        let ty = format!("i{}", 9 + number % 50);
        format!(
            "define {ty} @f{number}({ty} %a, {ty} %n, ptr %p) {{
            entry:
              br label %head
            head:
              %i = phi {ty} [ %a, %entry ], [ %next, %body ]
              %j = phi {ty} [ 0, %entry ], [ %j.next, %body ]
              %more = icmp slt {ty} %i, %n
              br i1 %more, label %body, label %done, !prof !0
            body:
              store volatile {ty} %i, ptr %p
              %next = add nsw {ty} %i, 1
              %j.next = add {ty} %j, 1
              br label %head
            done:
              ret {ty} %j
            }}\n"
        )
    };
    (0..count).map(function).collect::<String>() + "!0 = !{!\"branch_weights\", i32 9, i32 1}\n"
}

type ErrorSpan = Option<std::ops::Range<usize>>;

fn run(text: &str, jobs: usize) -> Result<(Vec<u8>, Vec<u8>), ErrorSpan> {
    let document = Document::parse(text).unwrap();
    let pipeline =
        Pipeline::parse("indvars,print<loops>,loop-rotate", &Options::default()).unwrap();
    let settings = Settings { jobs: jobs.try_into().ok(), ..Settings::default() };
    let (mut output, mut log) = (Vec::new(), Vec::new());
    gyre::optimize(&document, &pipeline, &settings, Some(&mut output), &mut log)
        .map_err(|it| it.span())?;
    Ok((output, log))
}

#[test]
fn same_bytes() {
    let text = module(1000);
    let alone = run(&text, 1).unwrap();
    let output = String::from_utf8_lossy(&alone.0);
    assert!(output.contains("declare i58 @llvm.smax.i58") && output.contains("!2000 = "));
    assert!([2, 7].into_iter().all(|jobs| run(&text, jobs).as_ref() == Ok(&alone)));
}

#[test]
fn same_first_error() {
    let text = module(1000).replace("add i40 %j, 1", "add i40 %j.next, 1");
    let first = text.find("%j.next = add i40").unwrap();
    assert!(
        [1, 2, 7].into_iter().all(|jobs| run(&text, jobs).unwrap_err().unwrap().start == first)
    );
}
