//! Rotation as other passes call it.

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_ir_text::Document;
use gyre_loop_rotate::{LoopRotate, Motive, Outcome, Refusal};

/// A loop with three exits in a row, of which only the second is normal.
fn force(options: LoopRotate, second_block: &str) -> (Outcome, String) {
    let text = format!(
        r#"declare void @work()
        define void @f(i1 %a, i1 %b, i1 %c) {{
        entry:
          br label %first
        first:
          br i1 %a, label %second, label %bail
        second:
          {second_block}
          br i1 %b, label %third, label %done
        third:
          br i1 %c, label %first, label %bail
        done:
          ret void
        bail:
          call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
          ret void
        }}"#
    );
    let document = Document::parse(text).unwrap();
    let mut editor = Editor::new(document.functions().unwrap().remove(0));
    editor.keep(LoopForm::Canonical);
    let id = editor.loops().iter().next().unwrap();
    let outcome = options.force(&mut editor, id);
    let (function, latch) = (editor.function(), editor.view(id).latch().unwrap());
    (
        outcome,
        String::from_utf8_lossy(function.name_text(function.block_name(latch).unwrap()))
            .into_owned(),
    )
}

#[test]
fn rotates_a_loop_whose_latch_exits() {
    let (outcome, latch) = force(LoopRotate::default(), "");
    assert_eq!((outcome.rotations, latch.as_str()), (vec![Motive::Forced], "first"));
}

#[test]
fn goes_on_to_the_normal_exit() {
    let (outcome, latch) = force(LoopRotate { repeats: Some(true), ..LoopRotate::default() }, "");
    assert_eq!(
        (outcome.rotations, latch.as_str()),
        (vec![Motive::Forced, Motive::Deoptimizing], "second")
    );
}

#[test]
fn reports_its_change_when_a_later_round_is_refused() {
    let options = LoopRotate { repeats: Some(true), ..LoopRotate::default() };
    let (outcome, latch) = force(options, "call void @work() noduplicate");
    assert!(outcome.changed() && matches!(outcome.refusal, Some(Refusal::NotCopyable(_))));
    assert_eq!(latch, "first");
}
