//! `--validate` catches a pass that changes what a function does, and names it.

use gyre::{Checks, Document, Pipeline, Settings};
use gyre_edit::{Edit, Editor};
use gyre_ir::Flags;
use gyre_pass::{Context, FunctionPass};

/// Promises, without proof, that the first instruction does not overflow.
struct Optimist;

impl FunctionPass for Optimist {
    fn name(&self) -> &'static str {
        "optimist"
    }

    fn run(&self, editor: &mut Editor, _: &mut Context) {
        let first = editor.function().first_non_phi(editor.function().entry());
        editor.set_flags(first, Flags::NSW);
    }
}

/// Takes the promise back.
struct Pessimist;

impl FunctionPass for Pessimist {
    fn name(&self) -> &'static str {
        "pessimist"
    }

    fn run(&self, editor: &mut Editor, _: &mut Context) {
        let first = editor.function().first_non_phi(editor.function().entry());
        editor.set_flags(first, Flags::empty());
    }
}

#[test]
fn a_miscompile_that_a_later_pass_hides_is_reported() {
    let text = "define i8 @f(i8 %x) { %y = add i8 %x, 1 %c = icmp eq i8 %x, 127
        br i1 %c, label %top, label %rest top: ret i8 %y rest: ret i8 0 }";
    let mut pipeline = Pipeline::default();
    pipeline.push(Optimist);
    pipeline.push(Pessimist);
    let settings = Settings { checks: Checks::ALL, ..Settings::default() };
    let document = Document::parse(text).unwrap();
    let result = gyre::optimize(&document, &pipeline, &settings, None, &mut std::io::sink());
    let message = result.unwrap_err().to_string();
    assert!(
        message.starts_with("internal error in optimist on @f: the result differs"),
        "{message}"
    );
}

#[test]
fn a_miscompile_is_reported_with_its_pass() {
    let document = Document::parse("define i8 @f(i8 %x) { %y = add i8 %x, 1 ret i8 %y }").unwrap();
    let mut pipeline = Pipeline::default();
    pipeline.push(Optimist);
    let run = |checks| {
        let settings = Settings { checks, ..Settings::default() };
        gyre::optimize(&document, &pipeline, &settings, None, &mut std::io::sink())
    };
    assert!(run(Checks { refinement: None, ..Checks::ALL }).is_ok());
    assert_eq!(
        run(Checks::ALL).unwrap_err().to_string(),
        "internal error in optimist on @f: the result differs\n  \
         inputs: %x = 127\n  before: returns -128\n  after:  returns poison"
    );
}
