//! Guesses which way round the operands of a commutative operation match.

use gyre_ir::{Function, Inst, Intrinsic, Op, Value};

use crate::body::Kind;
use crate::rows::Matcher;

const DEPTH: u32 = 4;
/// The score of a pair that is sure to match.
const SURE: u32 = 1000;

/// The index of the first of two neighbouring operands that may be swapped.
pub(crate) fn commuting_pair(function: &Function, inst: Inst) -> Option<usize> {
    use Intrinsic::*;
    match function.op(inst) {
        Op::Binary(op) => op.is_commutative().then_some(0),
        Op::ICmp(predicate) => (predicate == predicate.swapped()).then_some(0),
        _ => matches!(function.intrinsic(inst)?, SMax | SMin | UMax | UMin | Fma | FMulAdd)
            .then_some(1),
    }
}

impl Matcher<'_, '_> {
    /// Whether the pair of operands at `index` of `other`, which is in `copy`, matches those of `first` better when swapped.
    pub(crate) fn is_swapped(
        &mut self,
        first: Inst,
        other: Inst,
        index: usize,
        copy: usize,
    ) -> bool {
        let [straight, swapped] = self.pair_scores(first, other, index, copy, DEPTH);
        swapped > straight
    }

    fn pair_scores(
        &mut self,
        first: Inst,
        other: Inst,
        index: usize,
        copy: usize,
        depth: u32,
    ) -> [u32; 2] {
        let function = self.scev.function;
        let [ours, theirs] = [first, other].map(|inst| &function.operands(inst)[index..]);
        [0, 1].map(|swap| {
            self.score(ours[0], theirs[swap], copy, depth)
                + self.score(ours[1], theirs[1 - swap], copy, depth)
        })
    }

    /// For like instructions, a little more than the mean score of their operands.
    fn score(&mut self, first: Value, other: Value, copy: usize, depth: u32) -> u32 {
        let function = self.scev.function;
        if !self.body.contains(first) || !self.body.contains(other) {
            return if first == other { SURE } else { 0 };
        }
        if let Some(row) = self.expected.get(&first) {
            return if row[copy] == other { SURE } else { 0 };
        }
        if self.is_iv_at(first, other, copy) {
            return SURE;
        }
        let [first, other] =
            [first, other].map(|it| function.as_inst(it).expect("it is in the body"));
        let count = function.operands(first).len();
        if Kind::of(function, first) != Kind::of(function, other)
            || count != function.operands(other).len()
        {
            return 0;
        }
        let Some(depth) = depth.checked_sub(1).filter(|_| count <= 4) else { return 1 };
        1 + match commuting_pair(function, first) {
            Some(index) => {
                self.pair_scores(first, other, index, copy, depth).into_iter().max().unwrap_or(0)
                    / 2
            }
            None => {
                let pairs = function.operands(first).iter().zip(function.operands(other));
                pairs.map(|(&first, &other)| self.score(first, other, copy, depth)).sum::<u32>()
                    / count.max(1) as u32
            }
        }
    }
}
