//! The inputs that got furthest, and new ones made out of them.
//!
//! Fresh inputs rarely pass a long chain of tests. So each input that entered a new block of either
//! function is kept, and tried again with a few of its arguments, loads or replies invented anew.

use gyre_ir::entity::Entity;
use gyre_ir::{Function, Op};

use crate::input::relate;
use crate::world::{Constraints, Rng};
use crate::{Argument, Datum, Input};

/// What a run did last is the likeliest reason why it got no further.
const RECENT: u64 = 6;

/// What both functions did on one input.
#[derive(Default)]
pub(super) struct Trace {
    /// For the original and the new function, whether the block of each index was entered.
    pub(super) entered: [Vec<bool>; 2],
    /// The keys of the values that were invented, in order.
    pub(super) invented: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visited {
    Never,
    /// Only by runs that decided nothing.
    Inconclusively,
    Decisively,
}

/// How far the runs have got in one function.
pub(super) struct Coverage {
    /// By the index of a block. `None` for those that end in `unreachable`, which are not counted.
    blocks: Vec<Option<Visited>>,
    pub(super) total: usize,
    /// The blocks that a decisive run has entered.
    pub(super) reached: usize,
}

impl Coverage {
    fn new(function: &Function) -> Self {
        let mut blocks = vec![None; function.block_capacity()];
        for block in function.blocks() {
            if function.op(function.terminator(block)) != Op::Unreachable {
                blocks[block.index()] = Some(Visited::Never);
            }
        }
        Self { total: blocks.iter().flatten().count(), blocks, reached: 0 }
    }

    /// Returns whether any block got further than before.
    fn add(&mut self, entered: &[bool], level: Visited) -> bool {
        let mut is_news = false;
        for (block, _) in self.blocks.iter_mut().zip(entered).filter(|it| *it.1) {
            if let Some(visited) = block.as_mut().filter(|visited| **visited < level) {
                (*visited, is_news) = (level, true);
                self.reached += usize::from(level == Visited::Decisively);
            }
        }
        is_news
    }
}

struct Entry {
    input: Input,
    invented: Vec<u64>,
    is_decisive: bool,
}

pub(super) struct Corpus<'a> {
    function: &'a Function<'a>,
    rng: Rng,
    /// Of the original and the new function.
    pub(super) coverage: [Coverage; 2],
    entries: Vec<Entry>,
}

impl<'a> Corpus<'a> {
    pub(super) fn new(function: &'a Function<'a>, new: &Function, seed: u64) -> Self {
        let coverage = [Coverage::new(function), Coverage::new(new)];
        Self { function, rng: Rng::new(seed, u64::MAX), coverage, entries: Vec::new() }
    }

    /// Keeps `input` if it got somewhere new, and returns whether it did.
    pub(super) fn add(&mut self, input: &Input, trace: Trace, is_decisive: bool) -> bool {
        let level = if is_decisive { Visited::Decisively } else { Visited::Inconclusively };
        let [old, new] = [0, 1].map(|side| self.coverage[side].add(&trace.entered[side], level));
        let is_kept = old || new || self.entries.is_empty();
        if is_kept {
            self.entries.push(Entry {
                input: input.clone(),
                invented: trace.invented,
                is_decisive,
            });
        }
        is_kept
    }

    pub(super) fn is_complete(&self) -> bool {
        self.coverage.iter().all(|coverage| coverage.reached == coverage.total)
    }

    pub(super) fn into_decisive_inputs(self) -> Vec<Input> {
        self.entries
            .into_iter()
            .filter(|entry| entry.is_decisive)
            .map(|entry| entry.input)
            .collect()
    }

    /// A variation of a kept input, preferably of a late one.
    pub(super) fn vary(&mut self) -> Option<Input> {
        let (rng, count) = (&mut self.rng, self.entries.len() as u64);
        if count == 0 {
            return None;
        }
        let Entry { input, invented, .. } =
            &self.entries[rng.below(count).max(rng.below(count)) as usize];
        let mut input = Input { room: Default::default(), way_out: None, ..input.clone() };
        for _ in 0..=rng.below(3) {
            let (inventions, arguments) = (invented.len() as u64, input.arguments.len() as u64);
            if inventions > 0 && (arguments == 0 || rng.chance(75)) {
                let window = if rng.chance(40) { inventions.min(RECENT) } else { inventions };
                let key = invented[(inventions - 1 - rng.below(window)) as usize];
                input.reseeded.insert(key, rng.word());
            } else if rng.chance(25) {
                relate(self.function, &mut input.arguments, rng);
            } else if arguments > 0 {
                let position = rng.below(arguments) as usize;
                if let Some(width) = self.function.function_type().params[position].int_width() {
                    let constraints =
                        Constraints::of(&[self.function.argument_attributes(position)]);
                    let value = input.style.reseeded(rng.word()).argument(rng, width, &constraints);
                    input.arguments[position] = Argument::Given(Datum::Bits(value));
                }
            }
        }
        Some(input)
    }
}
