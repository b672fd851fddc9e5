//! The selects that are a minimum or a maximum.

use gyre_ir::{Block, IntPredicate, Op, Signedness, Type, Value};

use crate::{Expr, MinMax, Scev};

impl Scev<'_> {
    pub(super) fn build_select(
        &mut self,
        condition: Value,
        arms: [Value; 2],
        block: Block,
    ) -> Option<Expr> {
        let function = self.function;
        if let Some(outcome) = function.as_int(condition) {
            return self.expr_in(arms[usize::from(outcome.is_zero())], block);
        } else if function.ty(arms[0]) == Type::I1 {
            return self.build_logic(condition, arms, block);
        }
        let (Op::ICmp(predicate), &[left, right]) = function.as_op(condition)? else { return None };
        let width = function.ty(arms[0]).int_width()?;
        function.ty(left).int_width().filter(|&compared| compared <= width)?;
        let signedness = predicate.signedness().unwrap_or(Signedness::Unsigned);
        let mut operand = |value| self.extended(value, width, signedness, block);
        let (left, right) = (operand(left)?, operand(right)?);
        let (yes, no) = (self.expr_in(arms[0], block)?, self.expr_in(arms[1], block)?);
        let (kind, left, right, yes, no) = match predicate.with_signedness(Signedness::Unsigned) {
            IntPredicate::Ugt | IntPredicate::Uge => {
                (MinMax::Max(signedness), left, right, yes, no)
            }
            IntPredicate::Ult | IntPredicate::Ule => {
                (MinMax::Min(signedness), left, right, yes, no)
            }
            // `x == 0 ? 1 : x` is `umax(1, x)`.
            IntPredicate::Eq if self.is_zero(right) => {
                (MinMax::Max(signedness), self.constant_like(left, 1), left, yes, no)
            }
            IntPredicate::Ne if self.is_zero(right) => {
                (MinMax::Max(signedness), self.constant_like(left, 1), left, no, yes)
            }
            _ => return None,
        };
        self.offset_extremum(kind, [left, right], [yes, no]).or_else(|| {
            let opposite =
                if kind.is_max() { MinMax::Min(signedness) } else { MinMax::Max(signedness) };
            predicate
                .signedness()
                .and_then(|_| self.offset_extremum(opposite, [right, left], [yes, no]))
        })
    }

    /// Choosing between `a + c` and `b + c` as between `a` and `b` adds `c` to the choice.
    fn offset_extremum(
        &mut self,
        kind: MinMax,
        [a, b]: [Expr; 2],
        arms: [Expr; 2],
    ) -> Option<Expr> {
        let offset = self.sub(arms[0], a);
        if offset != self.sub(arms[1], b) {
            return None;
        }
        let chosen = self.min_max(kind, a, b);
        Some(self.add(chosen, offset))
    }

    /// `c ? x : k` on booleans is `k + (c && x - k)`.
    fn build_logic(
        &mut self,
        condition: Value,
        [yes, no]: [Value; 2],
        block: Block,
    ) -> Option<Expr> {
        let is_flipped = self.function.as_int(no).is_none();
        let (varying, fixed) = if is_flipped { (no, yes) } else { (yes, no) };
        let fixed = self.constant(self.function.as_int(fixed)?.clone());
        let (mut condition, varying) =
            (self.expr_in(condition, block)?, self.expr_in(varying, block)?);
        if is_flipped {
            condition = self.not(condition);
        }
        let difference = self.sub(varying, fixed);
        let chosen = self.min_max(MinMax::SequentialMin, condition, difference);
        Some(self.add(fixed, chosen))
    }
}
