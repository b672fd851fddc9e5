//! `sroa`: splits a stack slot that is used at constant offsets into parts, and promotes those.
//!
//! ```text
//!   slot = alloca [16 x i8]
//!   memcpy slot, p, 16          =>     a = load i64, p
//!   a = load i64, slot                 b = load ptr, p + 8
//!   b = load ptr, slot + 8
//! ```
//!
//! A part gets its type from its loads and stores. One that is only copied stays bytes in memory,
//! until splitting a slot at the other end of a copy gives it a type.

mod convert;
mod debug;
mod parts;
mod rewrite;
mod slices;

use std::collections::VecDeque;

use gyre_edit::{Edit, Editor};
use gyre_ir::Inst;
use gyre_ir::hash::Set;
use gyre_mem2reg::{promote, slots};
use gyre_pass::{Context, FunctionPass, Statistic};

const NAME: &str = "sroa";
static SPLIT: Statistic = Statistic { pass: NAME, description: "Allocas split" };
static PROMOTED: Statistic = Statistic { pass: NAME, description: "Allocas promoted" };

/// Promotion frees the slots whose addresses were stored in others. This many levels are followed.
const MOST_ROUNDS: usize = 8;
/// How often a round may look at a slot, on average.
const VISITS_EACH: usize = 16;

/// The pass.
pub struct Sroa;

impl FunctionPass for Sroa {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        context.count(&PROMOTED, promote(editor));
        for _ in 0..MOST_ROUNDS {
            let count = split_all(editor);
            if count == 0 {
                break;
            }
            context.count(&SPLIT, count);
            context.count(&PROMOTED, promote(editor));
        }
    }
}

fn split_all(editor: &mut Editor) -> usize {
    let mut queue = VecDeque::from(slots(editor.function()).into_vec());
    let mut queued: Set<Inst> = queue.iter().copied().collect();
    let mut count = 0;
    for _ in 0..VISITS_EACH * queue.len() {
        let Some(slot) = queue.pop_front() else { break };
        queued.remove(&slot);
        let Some(uses) = slices::collect(editor.function(), slot) else { continue };
        let Some(parts) = parts::choose(editor.function(), &uses) else { continue };
        let neighbours = rewrite::split(editor, slot, &uses, &parts);
        queue.extend(neighbours.into_iter().filter(|&it| queued.insert(it)));
        count += 1;
    }
    count
}
