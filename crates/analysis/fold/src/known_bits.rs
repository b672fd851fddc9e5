//! Integers of which only some bits are known, and arithmetic on them.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Flags, Int};

/// A set of integers, given by the bits on which they all agree. No bit is both zero and one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    zeros: Int,
    ones: Int,
}

impl KnownBits {
    /// Every integer of this width.
    #[inline]
    pub fn unknown(width: u32) -> Self {
        Self { zeros: Int::zero(width), ones: Int::zero(width) }
    }

    /// One integer.
    #[inline]
    pub fn constant(value: Int) -> Self {
        Self { zeros: value.not(), ones: value }
    }

    /// The integers with at least this many zeros at the top and at the bottom.
    pub(crate) fn with_zeros(width: u32, leading: u32, trailing: u32) -> Self {
        let all = Int::all_ones(width);
        Self {
            zeros: all.shr(leading, Unsigned).and(&all.shl(trailing)).not(),
            ones: Int::zero(width),
        }
    }

    /// The top bits that `low`, `high` and so everything between them share.
    pub fn between(low: &Int, high: &Int) -> Self {
        let shared = Int::all_ones(low.width()).shr(low.xor(high).leading_zeros(), Unsigned).not();
        Self { zeros: low.not().and(&shared), ones: low.and(&shared) }
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        self.zeros.width()
    }

    /// The bits that are zero.
    #[inline]
    pub fn zeros(&self) -> &Int {
        &self.zeros
    }

    /// The bits that are one.
    #[inline]
    pub fn ones(&self) -> &Int {
        &self.ones
    }

    /// Whether no bit is known.
    #[inline]
    pub fn is_unknown(&self) -> bool {
        self.zeros.is_zero() && self.ones.is_zero()
    }

    /// The value, if every bit is known.
    pub fn as_constant(&self) -> Option<&Int> {
        (self.zeros.count_ones() + self.ones.count_ones() == self.width()).then_some(&self.ones)
    }

    /// Whether `value` is in the set.
    pub fn contains(&self, value: &Int) -> bool {
        value.and(&self.zeros).is_zero() && value.and(&self.ones) == self.ones
    }

    /// Whether no integer is in both sets.
    pub(crate) fn is_disjoint(&self, other: &Self) -> bool {
        !self.zeros.and(&other.ones).or(&self.ones.and(&other.zeros)).is_zero()
    }

    /// Whether the top bit is one.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.ones.is_negative()
    }

    /// Whether the top bit is zero.
    #[inline]
    pub fn is_non_negative(&self) -> bool {
        self.zeros.is_negative()
    }

    /// The least number of zeros at the top.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.zeros.not().leading_zeros()
    }

    /// The least number of zeros at the bottom.
    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        self.zeros.not().trailing_zeros()
    }

    /// The least number of top bits that equal the sign, itself included.
    pub fn sign_bits(&self) -> u32 {
        self.leading_zeros().max(self.ones.not().leading_zeros()).max(1)
    }

    /// The least member.
    #[inline]
    pub fn min(&self, signedness: Signedness) -> Int {
        let may_be_negative = signedness == Signed && !self.is_non_negative();
        let sign = || Int::min_value(self.width(), Signed);
        if may_be_negative { self.ones.or(&sign()) } else { self.ones.clone() }
    }

    /// The greatest member.
    #[inline]
    pub fn max(&self, signedness: Signedness) -> Int {
        let may_be_positive = signedness == Signed && !self.is_negative();
        let sign = || Int::min_value(self.width(), Signed);
        if may_be_positive { self.zeros.or(&sign()).not() } else { self.zeros.not() }
    }

    /// What is known of a value that is in either set.
    #[inline]
    pub fn either(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.and(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    /// What is known of a value that is in both sets. If none can be, `self` has the last word.
    pub fn both(&self, other: &Self) -> Self {
        let zeros = self.zeros.or(&other.zeros.and(&self.ones.not()));
        Self { ones: self.ones.or(&other.ones.and(&zeros.not())), zeros }
    }

    /// Every bit flipped.
    #[inline]
    pub fn not(&self) -> Self {
        Self { zeros: self.ones.clone(), ones: self.zeros.clone() }
    }

    /// Truncated or extended to `width` bits.
    pub fn resize(&self, width: u32, signedness: Signedness) -> Self {
        self.map(|bits| bits.resize(width, signedness))
    }

    /// The results of an integer operation, leaving out poison and undefined behaviour.
    pub fn binary(&self, op: BinaryOp, flags: Flags, right: &Self) -> Self {
        let width = self.width();
        match op {
            BinaryOp::And => {
                Self { zeros: self.zeros.or(&right.zeros), ones: self.ones.and(&right.ones) }
            }
            BinaryOp::Or => {
                Self { zeros: self.zeros.and(&right.zeros), ones: self.ones.or(&right.ones) }
            }
            BinaryOp::Xor => Self {
                zeros: self.zeros.and(&right.zeros).or(&self.ones.and(&right.ones)),
                ones: self.zeros.and(&right.ones).or(&self.ones.and(&right.zeros)),
            },
            BinaryOp::Add => self.sum(right, false, flags),
            BinaryOp::Sub if flags.contains(Flags::NUW) => {
                let bound = Self::with_zeros(width, self.leading_zeros(), 0);
                self.sum(&right.not(), true, flags).both(&bound)
            }
            BinaryOp::Sub => self.sum(&right.not(), true, flags),
            BinaryOp::Mul => self.product(right, flags),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shift(op, flags, right),
            BinaryOp::SDiv if !(self.is_non_negative() && right.is_non_negative()) => {
                Self::unknown(width)
            }
            BinaryOp::UDiv | BinaryOp::SDiv => {
                let top = self.max(Unsigned);
                let top = top.checked_div(&right.min(Unsigned), Unsigned).unwrap_or(top);
                Self::with_zeros(width, top.leading_zeros(), 0)
            }
            BinaryOp::URem | BinaryOp::SRem => self.remainder(op, right),
            _ => Self::unknown(width),
        }
    }

    /// Applies an operation that only moves bits and brings in zeros or copies.
    #[inline]
    fn map(&self, operation: impl Fn(&Int) -> Int) -> Self {
        Self { zeros: operation(&self.zeros.not()).not(), ones: operation(&self.ones) }
    }

    fn sum(&self, right: &Self, carry: bool, flags: Flags) -> Self {
        // Carries only grow with the operands, so one that the extreme sums share is certain.
        let carry = Int::new(self.width(), carry.into());
        let least = self.ones.add(&right.ones).add(&carry);
        let greatest = self.zeros.not().add(&right.zeros.not()).add(&carry);
        let known = self.zeros.or(&self.ones).and(&right.zeros.or(&right.ones));
        let known = known.and(&least.xor(&greatest).not());
        let sum = Self { zeros: least.not().and(&known), ones: least.and(&known) };
        if flags.contains(Flags::NSW) { sum.both(&self.either(right).sign()) } else { sum }
    }

    fn product(&self, right: &Self, flags: Flags) -> Self {
        let width = self.width();
        let top = self.max(Unsigned).checked_mul(&right.max(Unsigned), Unsigned);
        let stays_positive =
            flags.contains(Flags::NSW) && self.is_non_negative() && right.is_non_negative();
        let leading = top.map_or(0, |top| top.leading_zeros()).max(stays_positive.into());
        let exact = self.zeros.or(&self.ones).and(&right.zeros.or(&right.ones)).not();
        let low = Self::constant(self.ones.mul(&right.ones)).low(exact.trailing_zeros());
        Self::with_zeros(width, leading, self.trailing_zeros() + right.trailing_zeros()).both(&low)
    }

    fn remainder(&self, op: BinaryOp, right: &Self) -> Self {
        let below_divisor = right.max(Unsigned).sub(&Int::one(self.width())).leading_zeros();
        let leading = match op {
            BinaryOp::SRem if !self.is_non_negative() => 0,
            _ => self.leading_zeros().max(below_divisor),
        };
        self.low(right.trailing_zeros()).both(&Self::with_zeros(self.width(), leading, 0))
    }

    fn shift(&self, op: BinaryOp, flags: Flags, amount: &Self) -> Self {
        let width = self.width();
        let least = amount.ones.to_u64().map_or(width, |it| it.min(width.into()) as u32);
        let shifted = self.map(|bits| match op {
            BinaryOp::Shl => bits.shl(least),
            BinaryOp::LShr => bits.shr(least, Unsigned),
            _ => bits.shr(least, Signed),
        });
        let result = match op {
            _ if amount.as_constant().is_some() => shifted,
            BinaryOp::Shl => Self::with_zeros(width, 0, shifted.trailing_zeros()),
            BinaryOp::AShr if self.is_negative() => {
                Self::with_zeros(width, shifted.sign_bits(), 0).not()
            }
            _ => Self::with_zeros(width, shifted.leading_zeros(), 0),
        };
        if flags.contains(Flags::NSW) { result.both(&self.sign()) } else { result }
    }

    /// Forgets all but the sign.
    pub(crate) fn sign(&self) -> Self {
        self.masked(&Int::min_value(self.width(), Signed))
    }

    /// Forgets all but the lowest `count` bits.
    pub(crate) fn low(&self, count: u32) -> Self {
        self.masked(&Int::all_ones(self.width()).shl(count).not())
    }

    fn masked(&self, mask: &Int) -> Self {
        Self { zeros: self.zeros.and(mask), ones: self.ones.and(mask) }
    }
}
