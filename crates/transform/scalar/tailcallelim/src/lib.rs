//! `tailcallelim`: turns a function's calls of itself into a loop, where nothing is left to do after them.
//!
//! ```text
//!   entry: br (n == 0), base, more            entry: br loop
//!   more:  r = call f(n - 1)                  loop:  n' = phi [n, entry], [n' - 1, more]
//!          ret n * r                    =>           product = phi [1, entry], [n' * product, more]
//!   base:  ret 1                                     br (n' == 0), base, more
//!                                             base:  ret product * 1
//! ```
//!
//! One associative and commutative operation on the result may be left: it is accumulated on the way
//! down. Any other call that comes last is marked `tail`, so that the code generator may jump to it.
//!
//! # Invariants
//!
//! - No callee that is marked or replaced can reach this function's frame.
//! - The stack slots stay before the loop, so the frame does not grow.
//! - An accumulated operation has no flags, since it is regrouped.

mod frame;
mod recursion;
mod site;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Op, TailKind};
use gyre_pass::{Context, FunctionPass, Statistic};

use site::TailCall;

const NAME: &str = "tailcallelim";
static MARKED: Statistic = Statistic { pass: NAME, description: "Calls marked as tail calls" };
static LOOPED: Statistic = Statistic { pass: NAME, description: "Recursive calls made loops" };

/// The pass.
pub struct TailCallElim;

impl FunctionPass for TailCallElim {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let mut calls = TailCall::all_in(editor.function());
        if calls.is_empty() {
            return;
        }
        let frame = match frame::Frame::of(editor.function()) {
            Ok(frame) => frame,
            Err(refusal) => return recursion::report(editor.function(), &calls, &refusal, context),
        };
        calls.retain(|it| !frame.is_passed_to(it.call));
        let (recursive, others) = recursion::choose(editor.function(), calls, context);
        for TailCall { call, .. } in others.into_iter().filter(|it| it.accumulator.is_none()) {
            let (function, module) = (editor.function(), editor.function().module());
            let site = function.as_call(call).expect("it is a call").site;
            if site.tail.is_none() {
                let site = gyre_ir::CallSite { tail: Some(TailKind::Tail), ..site.clone() };
                editor.set_op(call, Op::Call(module.intern_call_site(&site)));
                context.count(&MARKED, 1);
            }
        }
        if !recursive.is_empty() {
            context.count(&LOOPED, recursive.len());
            recursion::make_loop(editor, &recursive);
        }
    }
}

/// Why a call stays a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    #[error("the caller has `disable-tail-calls`, or is a coroutine")]
    Disabled,
    #[error("the caller calls a function that returns twice, which needs its frame to stay")]
    ReturnsTwice,
    #[error("the address of something in the caller's frame escapes")]
    FrameEscapes,
    #[error("the function takes a variable number of arguments, or one that lives in a frame")]
    Parameters,
    #[error("the linker may bind the call to another definition")]
    Interposable,
    #[error("the function is convergent, and threads could meet in other iterations")]
    Convergent,
    #[error("another recursive call combines its result by another operation")]
    OtherAccumulator,
}
