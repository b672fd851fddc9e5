//! The predicates of `icmp` and `fcmp`.

use std::cmp::Ordering;

use crate::keyword::keywords;
use crate::{Int, Signedness};

keywords! {
    /// How `icmp` compares.
    pub enum IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    #[inline]
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that means the same with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same relation on values read with `signedness`.
    pub fn with_signedness(self, signedness: Signedness) -> Self {
        use IntPredicate::*;
        match signedness {
            Signedness::Unsigned => [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][self as usize],
            Signedness::Signed => [Eq, Ne, Sgt, Sge, Slt, Sle, Sgt, Sge, Slt, Sle][self as usize],
        }
    }

    /// How the operands are read. `None` for `eq` and `ne`.
    #[inline]
    pub fn signedness(self) -> Option<Signedness> {
        match self {
            Self::Eq | Self::Ne => None,
            Self::Ugt | Self::Uge | Self::Ult | Self::Ule => Some(Signedness::Unsigned),
            Self::Sgt | Self::Sge | Self::Slt | Self::Sle => Some(Signedness::Signed),
        }
    }

    /// Whether it holds for operands that are ordered this way.
    #[inline]
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Ugt | Self::Sgt => ordering.is_gt(),
            Self::Uge | Self::Sge => ordering.is_ge(),
            Self::Ult | Self::Slt => ordering.is_lt(),
            Self::Ule | Self::Sle => ordering.is_le(),
        }
    }

    /// Whether it holds for these operands.
    #[inline]
    pub fn holds(self, left: &Int, right: &Int) -> bool {
        self.accepts(left.compare(right, self.signedness().unwrap_or(Signedness::Unsigned)))
    }
}

keywords! {
    /// How `fcmp` compares. The order makes each discriminant a mask of the accepted outcomes.
    pub enum FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

impl FloatPredicate {
    /// Whether it holds for operands that are ordered this way; `None` means that one is a NaN.
    #[inline]
    pub fn accepts(self, ordering: Option<Ordering>) -> bool {
        let outcome = match ordering {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & outcome != 0
    }
}
