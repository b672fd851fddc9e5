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

mod choices;
mod convert;
mod debug;
mod lanes;
mod lifetimes;
mod parts;
mod rewrite;
mod slices;

use std::collections::VecDeque;

use gyre_edit::{Edit, Editor};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Function, Inst, Value};
use gyre_mem2reg::{promote, promote_slots, slots};
use gyre_pass::{Context, FunctionPass, Statistic};

use slices::{Obstacle, Uses};

const NAME: &str = "sroa";
static SPLIT: Statistic = Statistic { pass: NAME, description: "Allocas split" };
static PROMOTED: Statistic = Statistic { pass: NAME, description: "Allocas promoted" };

/// Promotion frees the slots whose addresses were stored in others. This many levels are followed.
const MOST_ROUNDS: usize = 8;
/// How often a round may look at a slot, and at how many uses for each instruction, on average.
const VISITS_EACH: usize = 16;

/// The pass.
pub struct Sroa;

impl FunctionPass for Sroa {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let all = slots(editor.function());
        let (total, promoted) = (all.len(), promote_slots(editor, all));
        context.count(&PROMOTED, promoted);
        if promoted == total {
            return;
        }
        let mut splitter = Splitter::default();
        for _ in 0..MOST_ROUNDS {
            let before = editor.revision();
            context.count(&SPLIT, splitter.split_all(editor));
            if editor.revision() == before {
                break;
            }
            context.count(&PROMOTED, promote(editor));
        }
    }
}

/// What is remembered from round to round.
#[derive(Default)]
struct Splitter {
    /// For a slot that escapes, the instruction through which it does.
    escapes: Map<Inst, Inst>,
    /// The memory of mirrored parts. Mirroring that again would never end where copies form a cycle.
    relays: Set<Value>,
    /// How many uses this round has looked at.
    steps: usize,
}

impl Splitter {
    fn split_all(&mut self, editor: &mut Editor) -> usize {
        let function = editor.function();
        let most_steps = VISITS_EACH * function.insts_made();
        self.steps = 0;
        let mut queue: VecDeque<Inst> =
            slots(function).into_iter().filter(|&it| !self.escapes(function, it)).collect();
        let mut queued: Set<Inst> = queue.iter().copied().collect();
        let mut count = 0;
        for _ in 0..VISITS_EACH * queue.len() {
            let Some(slot) = queue.pop_front().filter(|_| self.steps <= most_steps) else {
                break;
            };
            queued.remove(&slot);
            let Some(mut uses) = self.uses(editor, slot) else { continue };
            let may_mirror = !self.relays.contains(&slot.value());
            let Some(parts) = choose_parts(editor.function(), &mut uses, may_mirror) else {
                continue;
            };
            let split = rewrite::split(editor, slot, &uses, &parts);
            self.relays.extend(split.relays);
            let neighbours = split.neighbours.into_iter();
            queue.extend(
                neighbours.filter(|&it| !self.escapes(editor.function(), it) && queued.insert(it)),
            );
            count += 1;
        }
        count
    }

    /// Whether `slot` is known to escape.
    fn escapes(&self, function: &Function, slot: Inst) -> bool {
        self.escapes.get(&slot).is_some_and(|&user| function.has_inst(user))
    }

    /// The uses of `slot`, once its addresses go through no phi or select.
    fn uses(&mut self, editor: &mut Editor, slot: Inst) -> Option<Uses> {
        loop {
            match slices::collect(editor, slot, &mut self.steps) {
                Ok(uses) if uses.choices.is_empty() => return Some(uses),
                Ok(uses) if uses.choices.iter().all(|&it| choices::speculate(editor, it)) => {}
                Err(Obstacle::Escape(user)) => {
                    self.escapes.insert(slot, user);
                    return None;
                }
                _ => return None,
            }
        }
    }
}

/// Vectors stay whole, unless only their lanes let the slot be split.
fn choose_parts(
    function: &Function,
    uses: &mut Uses,
    may_mirror: bool,
) -> Option<Vec<parts::Part>> {
    let whole = parts::choose(function, uses, may_mirror);
    if whole.is_none() && lanes::split_vectors(function, &mut uses.slices) {
        return parts::choose(function, uses, may_mirror);
    }
    whole
}
