//! Minimum and maximum.

use gyre_ir::Signedness;

use crate::{Expr, MinMax, Node, Scev};

impl MinMax {
    /// How it reads its operands.
    pub fn signedness(self) -> Signedness {
        match self {
            Self::Min(signedness) | Self::Max(signedness) => signedness,
            Self::SequentialMin => Signedness::Unsigned,
        }
    }

    /// Whether it takes the greater.
    pub fn is_max(self) -> bool {
        matches!(self, Self::Max(_))
    }
}

impl Scev<'_> {
    /// The lesser or greater of two.
    pub fn min_max(&mut self, mut kind: MinMax, left: Expr, right: Expr) -> Expr {
        if self.always_wins(kind, left, right) {
            return left;
        }
        if kind == MinMax::SequentialMin && !self.may_hide_poison(left, right) {
            kind = MinMax::Min(Signedness::Unsigned);
        }
        if kind != MinMax::SequentialMin && self.always_wins(kind, right, left) {
            return right;
        }
        let key = |it| (self.as_constant(it).is_none(), it);
        let swaps = kind != MinMax::SequentialMin && key(right) < key(left);
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        self.intern(Node::MinMax(kind, left, right), self.width(left))
    }

    /// Whether choosing between these is the same as taking `winner`.
    fn always_wins(&mut self, kind: MinMax, winner: Expr, loser: Expr) -> bool {
        let signedness = kind.signedness();
        let (lesser, greater) = if kind.is_max() { (loser, winner) } else { (winner, loser) };
        let absorbs = matches!(*self.node(winner), Node::MinMax(inner, a, b) if inner == kind && (a == loser || b == loser));
        if let (Some(lesser), Some(greater)) = (self.as_constant(lesser), self.as_constant(greater))
        {
            return lesser.compare(greater, signedness).is_le();
        }
        let mut is_below = || {
            let gap = self.linear(greater, signedness)?.minus(&self.linear(lesser, signedness)?)?;
            Some(self.least(&gap)? >= 0)
        };
        winner == loser || absorbs || is_below() == Some(true)
    }

    /// Whether `second` can be poison while `first` is zero.
    fn may_hide_poison(&mut self, first: Expr, second: Expr) -> bool {
        let may_be_zero =
            self.range(first, Signedness::Unsigned).is_none_or(|range| range.low == 0);
        may_be_zero
            && self.any_node(second, &mut |node| match *node {
                Node::Unknown(value) => !gyre_fold::is_never_poison(self.function, value),
                _ => false,
            })
    }
}
