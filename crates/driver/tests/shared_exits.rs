//! Loops that share a crowded exit, which the dominator tree keeps only loosely while they change.

use std::fmt::Write;

use gyre::{Checks, Document, Options, Pipeline, Settings};

/// More edges than make a block crowded.
const LOOPS: usize = 70;

/// A loop for the shared block to go on to. It uses a value of the first loop, and one of that block.
const CLEANING_LOOP: &str = "br label %clean
    clean:
      %j = phi i32 [ %i0, %fail ], [ %j.next, %clean ]
      %invariant = mul i32 %both, %i0
      call void @note(i32 %invariant)
      %j.next = add nsw i32 %j, 1
      %again = icmp slt i32 %j.next, %at
      br i1 %again, label %clean, label %end";

/// Loops in a row. Each checks its counter against `bound(number)`, and fails to one block.
fn module(bound: impl Fn(usize) -> &'static str, trips: &str, ending: &str) -> String {
    let mut text = "declare void @note(i32)\ndefine i32 @f(i32 %n, i32 %m) {\n".to_owned();
    let mut inputs = Vec::new();
    for k in 0..LOOPS {
        let (bound, after) = (bound(k), k + 1);
        _ = writeln!(
            text,
            "before{k}:
              br label %head{k}
            head{k}:
              %i{k} = phi i32 [ 0, %before{k} ], [ %next{k}, %latch{k} ]
              %more{k} = icmp slt i32 %i{k}, {trips}
              br i1 %more{k}, label %check{k}, label %before{after}
            check{k}:
              %within{k} = icmp ult i32 %i{k}, {bound}
              br i1 %within{k}, label %latch{k}, label %fail
            latch{k}:
              call void @note(i32 %i{k})
              %next{k} = add nsw i32 %i{k}, 1
              br label %head{k}"
        );
        inputs.push(format!("[ %i{k}, %check{k} ]"));
    }
    let inputs = inputs.join(", ");
    text + &format!(
        "before{LOOPS}:
          br label %end
        fail:
          %at = phi i32 {inputs}
          %both = add i32 %at, %i0
          call void @note(i32 %both)
          {ending}
        end:
          ret i32 %i0
        }}"
    )
}

fn optimize(text: &str) -> String {
    let passes = "loop(indvars,licm,loop-rotate,indvars,loop-deletion,loop-unroll-full)";
    let pipeline = Pipeline::parse(passes, &Options::default()).unwrap();
    let checks = Checks { refinement: None, ..Checks::ALL };
    let (document, mut output) = (Document::parse(text).unwrap(), Vec::new());
    let settings = Settings { checks, ..Settings::default() };
    gyre::optimize(&document, &pipeline, &settings, Some(&mut output), &mut Vec::new()).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn the_exit_goes_with_its_last_edge() {
    for (trips, ending) in [("%n", "ret i32 -1"), ("2", "br label %end"), ("%n", CLEANING_LOOP)] {
        assert!(!optimize(&module(|_| trips, trips, ending)).contains("fail"));
    }
}

#[test]
fn the_exit_stays_while_one_edge_does() {
    let (joining, last) = ("br label %end", LOOPS - 1);
    for (kept, ending) in [(0, joining), (30, "ret i32 -1"), (last, joining), (30, CLEANING_LOOP)] {
        let output = optimize(&module(|k| if k == kept { "%m" } else { "%n" }, "%n", ending));
        assert!(output.contains("\nfail:"));
        assert_eq!(output.matches(", label %fail").count(), 1, "{output}");
    }
}

#[test]
fn a_loop_after_the_exit_is_optimized_while_that_is_still_crowded() {
    let output = optimize(&module(|k| if k < 3 { "%n" } else { "%m" }, "%n", CLEANING_LOOP));
    let (before, inside) = output.split_once("\nclean:").unwrap();
    assert!(before.contains("%invariant = mul") && !inside.contains(" = mul"), "{output}");
}

/// `indvars` takes the first edge from the exit, and `licm` then sinks `%square` into it.
#[test]
fn a_value_that_sinks_into_a_crowded_exit_survives_unrolling() {
    let cases: String = (1..=LOOPS).map(|case| format!("i8 {case}, label %exit ")).collect();
    let inputs = ", [ %square, %body ]".repeat(LOOPS);
    let output = optimize(&format!(
        "declare i8 @get()
        define i8 @f() {{
        entry:
          br label %head
        head:
          %i = phi i8 [ 0, %entry ], [ %next, %latch ]
          %never = icmp eq i8 %i, 100
          br i1 %never, label %exit, label %body
        body:
          %value = call i8 @get()
          %square = mul i8 %value, %value
          switch i8 %value, label %latch [ {cases} ]
        latch:
          %next = add i8 %i, 1
          %more = icmp ult i8 %next, 2
          br i1 %more, label %head, label %done
        exit:
          %result = phi i8 [ 0, %head ]{inputs}
          ret i8 %result
        done:
          ret i8 8
        }}"
    ));
    assert_eq!(output.matches("call i8 @get()").count(), 2);
    assert!(output.contains(" = mul i8 %") && !output.contains("poison"), "{output}");
}
