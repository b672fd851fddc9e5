//! A new loop pass, which moves invariant arithmetic out of loops, in a pipeline with Gyre's own.

use gyre::edit::{Edit, Editor};
use gyre::ir::{Inst, Op, Position};
use gyre::loops::{Loop, LoopView};
use gyre::pass::{Context, LoopPass, Site};
use gyre::{Checks, Document, Options, Pipeline, Settings};

struct HoistArithmetic;

impl LoopPass for HoistArithmetic {
    fn name(&self) -> &'static str {
        "hoist-arithmetic"
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let view = editor.view(id);
        let site = Site::of(view);
        let Some(preheader) = view.preheader() else {
            return context.refused(self.name(), site, &"the loop has no preheader");
        };
        let end = view.function.terminator(preheader);
        let movable: Vec<Inst> = view.insts().filter(|&inst| can_move(view, inst)).collect();
        for inst in movable {
            editor.move_inst(inst, Position::Before(end));
            context.done(self.name(), site, &"moved an instruction");
        }
    }
}

/// A division that may trap has an effect, so it stays.
fn can_move(view: LoopView, inst: Inst) -> bool {
    let function = view.function;
    matches!(function.op(inst), Op::Binary(_))
        && function.effects(inst).is_empty()
        && function.operands(inst).iter().all(|&operand| view.is_invariant(operand))
}

const INPUT: &str = "
define void @fill(ptr %p, i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %a, %a
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 %square, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut pipeline = Pipeline::parse("loop(loop-rotate)", &Options::default())?;
    pipeline.push_loop_passes(vec![Box::new(HoistArithmetic)]);

    // After each change, this verifies the function and its analyses, and runs it before and after.
    let settings = Settings { checks: Checks::ALL, ..Settings::default() };
    let (document, mut output) = (Document::parse(INPUT)?, Vec::new());
    gyre::optimize(&document, &pipeline, &settings, Some(&mut output), &mut std::io::stderr())?;
    assert!(String::from_utf8(output)?.contains("entry:\n  %square = mul i32 %a, %a\n"));
    Ok(())
}
