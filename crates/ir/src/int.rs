//! Integers of any fixed width, with wrapping arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// How the top bit of an integer is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signedness {
    /// As a magnitude.
    Unsigned,
    /// As a sign, in two's complement.
    Signed,
}

impl Signedness {
    /// Both readings.
    pub const ALL: [Self; 2] = [Self::Unsigned, Self::Signed];

    /// The other reading.
    pub fn other(self) -> Self {
        if self == Self::Signed { Self::Unsigned } else { Self::Signed }
    }
}

/// The bits of an `iN`. Up to 64 of them take a machine word and never allocate.
///
/// Both operands of an operation must have the same width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Bits);

/// A width and its bits: `Word` exactly when the width is at most 64. Bits above the width are zero.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bits {
    Word(u32, u64),
    Wide(u32, Arc<BigUint>),
}

impl Int {
    /// `value`, truncated or zero-extended to `width` bits.
    #[inline]
    pub fn new(width: u32, value: u64) -> Self {
        debug_assert!(width > 0);
        if width <= 64 { Self::word(width, value) } else { Self::from_big(width, value) }
    }

    #[inline(always)]
    fn word(width: u32, value: u64) -> Self {
        Self(Bits::Word(width, value & (u64::MAX >> (64 - width))))
    }

    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        if width <= 64 { Self::new(width, value as u64) } else { Self::from_big(width, value) }
    }

    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn from_i128(width: u32, value: i128) -> Self {
        if width <= 64 { Self::new(width, value as u64) } else { Self::from_big(width, value) }
    }

    /// `value` modulo two to the `width`.
    #[cold]
    pub fn from_big(width: u32, value: impl Into<BigInt>) -> Self {
        let mut value: BigInt = value.into();
        if value < BigInt::ZERO || value.bits() > u64::from(width) {
            value &= (BigInt::one() << width) - 1;
        }
        let magnitude = value.into_parts().1;
        match magnitude.to_u64() {
            Some(word) if width <= 64 => Self::new(width, word),
            _ => Self(Bits::Wide(width, Arc::new(magnitude))),
        }
    }

    /// An `i1`.
    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    /// No bit set.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    /// The lowest bit set.
    #[inline]
    pub fn one(width: u32) -> Self {
        Self::new(width, 1)
    }

    /// Every bit set.
    #[inline]
    pub fn all_ones(width: u32) -> Self {
        Self::from_i64(width, -1)
    }

    /// The least value of this width.
    #[inline]
    pub fn min_value(width: u32, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => Self::zero(width),
            Signedness::Signed => Self::one(width).shl(width - 1),
        }
    }

    /// The greatest value of this width.
    #[inline]
    pub fn max_value(width: u32, signedness: Signedness) -> Self {
        Self::min_value(width, signedness).not()
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        let (Bits::Word(width, _) | Bits::Wide(width, _)) = self.0;
        width
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Bits::Word(_, word) => Some(*word),
            Bits::Wide(_, wide) => wide.to_u64(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Bits::Word(_, word) => {
                Some((word << (64 - self.width())) as i64 >> (64 - self.width()))
            }
            Bits::Wide(..) => self.wide_to_i128(Signedness::Signed)?.try_into().ok(),
        }
    }

    /// The exact value, if it fits.
    #[inline]
    pub fn to_i128(&self, signedness: Signedness) -> Option<i128> {
        self.to_narrow(signedness).or_else(|| self.wide_to_i128(signedness))
    }

    #[cold]
    fn wide_to_i128(&self, signedness: Signedness) -> Option<i128> {
        self.to_big(signedness).to_i128()
    }

    /// The exact value.
    #[cold]
    pub fn to_big(&self, signedness: Signedness) -> BigInt {
        let unsigned = match &self.0 {
            Bits::Word(_, word) => BigInt::from(*word),
            Bits::Wide(_, wide) => BigInt::from(BigUint::clone(wide)),
        };
        if signedness == Signedness::Signed && self.is_negative() {
            unsigned - (BigInt::one() << self.width())
        } else {
            unsigned
        }
    }

    /// The exact value of an integer that takes the machine-word path.
    #[inline]
    fn to_narrow(&self, signedness: Signedness) -> Option<i128> {
        match (&self.0, signedness) {
            (Bits::Word(_, word), Signedness::Unsigned) => Some(i128::from(*word)),
            (Bits::Word(..), Signedness::Signed) => self.to_i64().map(i128::from),
            (Bits::Wide(..), _) => None,
        }
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    /// Whether only the lowest bit is set.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        match self.0 {
            Bits::Word(_, word) => word == u64::MAX >> (64 - self.width()),
            Bits::Wide(..) => self.count_ones() == self.width(),
        }
    }

    /// Whether the top bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width() - 1)
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// Whether the bit at `index`, which is below the width, is set.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Bits::Word(_, word) => word >> index & 1 == 1,
            Bits::Wide(_, wide) => wide.bit(index.into()),
        }
    }

    /// The number of set bits.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Bits::Word(_, word) => word.count_ones(),
            Bits::Wide(_, wide) => wide.count_ones() as u32,
        }
    }

    /// The number of zeros above the highest set bit; the width for zero.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Bits::Word(_, word) => word.leading_zeros() - (64 - self.width()),
            Bits::Wide(_, wide) => self.width() - wide.bits() as u32,
        }
    }

    /// The number of zeros below the lowest set bit; the width for zero.
    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Bits::Word(_, word) => word.trailing_zeros().min(self.width()),
            Bits::Wide(_, wide) => wide.trailing_zeros().map_or(self.width(), |zeros| zeros as u32),
        }
    }

    /// Orders two values.
    #[inline]
    pub fn compare(&self, other: &Self, signedness: Signedness) -> Ordering {
        debug_assert_eq!(self.width(), other.width());
        match (&self.0, &other.0) {
            (Bits::Word(_, left), Bits::Word(_, right)) => {
                // Flipping the sign bits turns the signed order into the unsigned one.
                let sign = u64::from(signedness == Signedness::Signed) << (self.width() - 1);
                (left ^ sign).cmp(&(right ^ sign))
            }
            _ => self.to_big(signedness).cmp(&other.to_big(signedness)),
        }
    }

    /// Truncates or extends to `width` bits.
    #[inline]
    pub fn resize(&self, width: u32, signedness: Signedness) -> Self {
        match self.to_narrow(signedness) {
            Some(value) if width <= 64 => Self::new(width, value as u64),
            _ => Self::from_big(width, self.to_big(signedness)),
        }
    }

    /// Applies an operation to the unsigned values and wraps its result. `narrow` may itself wrap.
    #[inline(always)]
    fn combine(
        &self,
        other: &Self,
        narrow: impl FnOnce(u64, u64) -> u64,
        wide: fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        debug_assert_eq!(self.width(), other.width());
        match (&self.0, &other.0) {
            (&Bits::Word(_, left), &Bits::Word(_, right)) => {
                Self::word(self.width(), narrow(left, right))
            }
            _ => self.combine_wide(other, wide),
        }
    }

    #[cold]
    fn combine_wide(&self, other: &Self, wide: fn(BigInt, BigInt) -> BigInt) -> Self {
        let [left, right] = [self, other].map(|it| it.to_big(Signedness::Unsigned));
        Self::from_big(self.width(), wide(left, right))
    }

    /// Like [`Self::combine`], but `None` if wrapping changes the result.
    #[inline]
    fn combine_exactly(
        &self,
        other: &Self,
        signedness: Signedness,
        narrow: impl FnOnce(i128, i128) -> Option<i128>,
        wide: impl FnOnce(BigInt, BigInt) -> BigInt,
    ) -> Option<Self> {
        debug_assert_eq!(self.width(), other.width());
        if let (Some(left), Some(right)) = (self.to_narrow(signedness), other.to_narrow(signedness))
        {
            let exact = narrow(left, right)?;
            let wrapped = Self::new(self.width(), exact as u64);
            return (wrapped.to_narrow(signedness) == Some(exact)).then_some(wrapped);
        }
        let exact = wide(self.to_big(signedness), other.to_big(signedness));
        let wrapped = Self::from_big(self.width(), exact.clone());
        (wrapped.to_big(signedness) == exact).then_some(wrapped)
    }

    /// The wrapping sum.
    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_add, |a, b| a + b)
    }

    /// The wrapping difference.
    #[inline]
    pub fn sub(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_sub, |a, b| a - b)
    }

    /// The wrapping product.
    #[inline]
    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_mul, |a, b| a * b)
    }

    /// The sum, unless it overflows.
    #[inline]
    pub fn checked_add(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        self.combine_exactly(other, signedness, i128::checked_add, |a, b| a + b)
    }

    /// The difference, unless it overflows.
    #[inline]
    pub fn checked_sub(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        self.combine_exactly(other, signedness, i128::checked_sub, |a, b| a - b)
    }

    /// The product, unless it overflows.
    #[inline]
    pub fn checked_mul(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        self.combine_exactly(other, signedness, i128::checked_mul, |a, b| a * b)
    }

    /// The quotient rounded toward zero, unless `other` is zero or the quotient overflows.
    #[inline]
    pub fn checked_div(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        if other.is_zero() {
            return None;
        }
        self.combine_exactly(other, signedness, i128::checked_div, |a, b| a / b)
    }

    /// The remainder of [`Self::checked_div`], where that is defined.
    #[inline]
    pub fn checked_rem(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        Some(self.sub(&self.checked_div(other, signedness)?.mul(other)))
    }

    /// The wrapping negation.
    #[inline]
    pub fn neg(&self) -> Self {
        Self::zero(self.width()).sub(self)
    }

    /// The magnitude of the signed value, to be read as unsigned.
    #[inline]
    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// Every bit flipped.
    #[inline]
    pub fn not(&self) -> Self {
        self.combine(self, |a, _| !a, |a, _| !a)
    }

    /// The bits set in both.
    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    /// The bits set in either.
    #[inline]
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    /// The bits set in exactly one.
    #[inline]
    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    /// Shifts left. An amount of the width or more gives zero.
    #[inline]
    pub fn shl(&self, amount: u32) -> Self {
        match &self.0 {
            Bits::Word(_, word) => Self::new(self.width(), word.checked_shl(amount).unwrap_or(0)),
            Bits::Wide(_, wide) if wide.is_zero() || amount >= self.width() => {
                Self::zero(self.width())
            }
            Bits::Wide(_, wide) => Self::from_big(self.width(), &**wide << amount),
        }
    }

    /// Shifts right, bringing in zeros or the sign. Any amount is allowed.
    #[inline]
    pub fn shr(&self, amount: u32, signedness: Signedness) -> Self {
        match self.to_narrow(signedness) {
            Some(value) => Self::new(self.width(), (value >> amount.min(64)) as u64),
            None => Self::from_big(self.width(), self.to_big(signedness) >> amount),
        }
    }
}

/// Writes the value as assembly does: `true` or `false` for an `i1`, otherwise signed.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(value) if self.width() == 1 => (value != 0).fmt(f),
            Some(value) => value.fmt(f),
            None => self.to_big(Signedness::Signed).fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width())
    }
}
