//! Makes new inputs out of those that got furthest.
//!
//! Fresh inputs rarely pass a long chain of tests. So each input that entered a new block is kept,
//! and tried again with one or two of its arguments, loads or replies invented anew.

use gyre_ir::Function;
use gyre_ir::entity::Entity;

use crate::world::{Dice, Wish};
use crate::{Argument, Datum, Input};

/// What a run did last is the likeliest reason why it got no further.
const RECENT: u64 = 6;

/// What the original did on one input.
#[derive(Default)]
pub(super) struct Trace {
    /// For each block index, whether it was entered.
    pub(super) entered: Vec<bool>,
    /// The keys of the values that were invented, in order.
    pub(super) invented: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Never,
    /// Only by runs that decided nothing.
    Glimpsed,
    Decided,
}

pub(super) struct Guide<'a> {
    function: &'a Function<'a>,
    dice: Dice,
    reach: Vec<Reach>,
    kept: Vec<(Input, Vec<u64>)>,
}

impl<'a> Guide<'a> {
    pub(super) fn new(function: &'a Function<'a>, seed: u64) -> Self {
        let reach = vec![Reach::Never; function.block_capacity()];
        Self { function, dice: Dice::new(seed, u64::MAX), reach, kept: Vec::new() }
    }

    pub(super) fn learn(&mut self, input: Input, trace: Trace, is_decisive: bool) {
        let level = if is_decisive { Reach::Decided } else { Reach::Glimpsed };
        let mut is_news = false;
        for (reach, _) in self.reach.iter_mut().zip(trace.entered).filter(|it| it.1) {
            is_news |= *reach < level;
            *reach = level.max(*reach);
        }
        if is_news {
            self.kept.push((input, trace.invented));
        }
    }

    /// How many blocks a decisive run has entered, and how many one could hope for.
    pub(super) fn coverage(&self) -> (usize, usize) {
        let function = self.function;
        let can_end = |&it: &_| function.op(function.terminator(it)) != gyre_ir::Op::Unreachable;
        let blocks = function.blocks().filter(can_end);
        (
            blocks.clone().filter(|it| self.reach[it.index()] == Reach::Decided).count(),
            blocks.count(),
        )
    }

    /// A variation of a kept input, preferably of a late one.
    pub(super) fn vary(&mut self) -> Option<Input> {
        let (dice, count) = (&mut self.dice, self.kept.len() as u64);
        let parent = (count > 0).then(|| dice.below(count).max(dice.below(count)))?;
        let (parent, invented) = &self.kept[parent as usize];
        let mut input = parent.clone();
        for _ in 0..=dice.below(3) {
            let (inventions, arguments) = (invented.len() as u64, input.arguments.len() as u64);
            if inventions > 0 && (arguments == 0 || dice.chance(85)) {
                let window = if dice.chance(40) { inventions.min(RECENT) } else { inventions };
                let key = invented[(inventions - 1 - dice.below(window)) as usize];
                input.second_thoughts.insert(key, dice.word());
            } else if arguments > 0 {
                let position = dice.below(arguments) as usize;
                if let Some(width) = self.function.function_type().params[position].int_width() {
                    let wish = Wish::of(&[self.function.argument_attributes(position)]);
                    let value = input.style.reseeded(dice.word()).argument(dice, width, &wish);
                    input.arguments[position] = Argument::Given(Datum::Bits(value));
                }
            }
        }
        Some(input)
    }
}
