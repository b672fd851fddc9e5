//! How one input chooses its numbers.

use std::hash::Hash;
use std::sync::Arc;

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::hash::hash_of;
use gyre_ir::{Attribute, AttributeSet, Function, Int, Op};

use super::Alignment;

/// A stream of numbers that depends only on a seed and a key (SplitMix64).
pub(crate) struct Rng(u64);

impl Rng {
    pub(crate) fn new(seed: u64, key: u64) -> Self {
        Self(Self(seed).word() ^ key.wrapping_mul(0xD6E8_FEB8_6659_FD93))
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, limit: u64) -> u64 {
        self.word() % limit
    }

    pub(crate) fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize].clone()
    }
}

/// The key of something that derives from the thing with the key `parent`.
pub(crate) fn derive_key(parent: u64, detail: impl Hash) -> u64 {
    Rng::new(parent, hash_of(&detail)).word()
}

/// What guides the inputs of a function.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    /// Its integer constants, once for each use. Those that it compares with count more.
    constants: Vec<Int>,
    /// The alignments of its loads and stores, once for each that is not to a stack slot.
    alignments: Vec<u64>,
    greatest_alignment: u64,
}

impl Traits {
    pub(crate) fn of(function: &Function) -> Self {
        let mut traits = Self::default();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            let weight = match function.op(inst) {
                Op::ICmp(_) | Op::Switch => 3,
                Op::Binary(_) | Op::Phi | Op::Select => 1,
                _ => 0,
            };
            for constant in function.operands(inst).iter().filter_map(|&it| function.as_int(it)) {
                traits.constants.extend(std::iter::repeat_n(constant.clone(), weight));
            }
            if let (Some(align), Some(&address)) =
                (function.alignment(inst), function.operands(inst).last())
                && !matches!(function.as_op(address), Some((Op::Alloca { .. }, _)))
            {
                traits.alignments.push(align.bytes());
                traits.greatest_alignment = traits.greatest_alignment.max(align.bytes());
            }
        }
        traits
    }
}

/// What attributes or metadata claim of a value that the world is about to invent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    pub(crate) range: Option<(Int, Int)>,
    pub(crate) is_non_null: bool,
    /// Whether a broken claim is undefined behaviour, and not just poison.
    pub(crate) is_noundef: bool,
    /// Whether nothing else points at the same object.
    pub(crate) is_unique: bool,
    pub(crate) size: u64,
    pub(crate) align: u64,
}

impl Constraints {
    pub(crate) fn of(sets: &[&AttributeSet]) -> Self {
        let mut constraints = Self::default();
        for set in sets {
            let is_copy = set.has(Attribute::ByVal) || set.has(Attribute::StructRet);
            constraints.range = constraints.range.or_else(|| set.range.clone());
            constraints.is_non_null |=
                set.has(Attribute::NonNull) || set.dereferenceable > 0 || is_copy;
            constraints.is_noundef |= set.has(Attribute::NoUndef);
            constraints.is_unique |= set.has(Attribute::NoAlias) || is_copy;
            constraints.size =
                constraints.size.max(set.dereferenceable).max(set.dereferenceable_or_null);
            constraints.align = constraints.align.max(set.align.map_or(1, |align| align.bytes()));
        }
        constraints
    }

    /// Moves `value` into the range. One in five stays outside, where that only makes it poison.
    pub(crate) fn fit(&self, rng: &mut Rng, value: Int) -> Int {
        let Some((start, end)) = self.range.as_ref().filter(|it| it.0.width() == value.width())
        else {
            return value;
        };
        let size = end.sub(start);
        if value.sub(start).compare(&size, Unsigned).is_lt() || !self.is_noundef && rng.chance(20) {
            return value;
        }
        value.checked_rem(&size, Unsigned).map_or(value, |offset| start.add(&offset))
    }
}

/// The odds with which one input invents things, in percent.
///
/// They vary from input to input, since no one choice gets through every function: a list ends
/// only where a pointer is null, and a long chain of checks is passed only if none is.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) seed: u64,
    pub(crate) traits: Arc<Traits>,
    zero: u64,
    constant: u64,
    extreme: u64,
    small_limit: u64,
    /// That an argument is near a multiple of a vector width.
    trip_count: u64,
    pub(crate) null: u64,
    /// That a new pointer points into the same object as the one before.
    pub(crate) overlap: u64,
    /// That a call changes the memory that it can find.
    pub(crate) clobber: u64,
    /// Whether objects are no more aligned than the original needs.
    is_skewed: bool,
    /// Whether objects are small, so that a new access is likely to miss them.
    pub(crate) is_cramped: bool,
    /// Whether variables start with their initializers.
    pub(crate) is_startup: bool,
}

impl Style {
    pub(crate) fn new(seed: u64, traits: Arc<Traits>) -> Self {
        let mut rng = Rng::new(seed, u64::MAX);
        Self {
            seed,
            zero: rng.pick(&[3, 10, 10, 25, 25, 50, 50, 75, 95]),
            constant: if traits.constants.is_empty() { 0 } else { rng.pick(&[0, 15, 40, 70]) },
            extreme: rng.pick(&[0, 0, 5, 30]),
            small_limit: rng.pick(&[2, 4, 9, 20]),
            null: rng.pick(&[0, 3, 10, 25, 40]),
            trip_count: rng.pick(&[0, 0, 0, 25, 80]),
            overlap: rng.pick(&[0, 0, 30, 100]),
            clobber: rng.pick(&[0, 0, 20, 100]),
            is_skewed: rng.chance(25),
            is_cramped: rng.chance(12),
            is_startup: rng.chance(40),
            traits,
        }
    }

    pub(crate) fn reseeded(&self, seed: u64) -> Self {
        Self::new(seed, self.traits.clone())
    }

    pub(crate) fn quiet() -> Self {
        let any = Self::new(0, Arc::default());
        Self {
            null: 0,
            overlap: 0,
            clobber: 0,

            is_skewed: false,
            is_cramped: false,
            is_startup: true,
            ..any
        }
    }

    /// The size of an element that the function is likely to access.
    pub(crate) fn element_size(&self, rng: &mut Rng) -> u64 {
        let alignments = &self.traits.alignments;
        if alignments.is_empty() { rng.pick(&[4, 8, 8, 16]) } else { rng.pick(alignments) }
    }

    /// The alignment of an invented object that is promised `least`.
    pub(crate) fn alignment(&self, least: u64) -> Alignment {
        if self.is_skewed {
            Alignment::Exactly(least.max(self.traits.greatest_alignment))
        } else {
            Alignment::AtLeast(least)
        }
    }

    /// An integer argument. Those are at an edge more often than memory is.
    pub(crate) fn argument(&self, rng: &mut Rng, width: u32, constraints: &Constraints) -> Int {
        if rng.chance(self.trip_count) {
            let multiple = rng.pick(&[4, 4, 8, 8, 16, 32]) * (1 + rng.below(2));
            let count = multiple.wrapping_add_signed(rng.pick(&[-1, 0, 0, 1, 1, 2, 3]));
            return constraints.fit(rng, Int::new(width, count));
        }
        let odds = Self { zero: self.zero / 3, extreme: self.extreme * 2 + 5, ..self.clone() };
        odds.integer(rng, width, constraints)
    }

    pub(crate) fn integer(&self, rng: &mut Rng, width: u32, constraints: &Constraints) -> Int {
        let value = self.any_integer(rng, width);
        constraints.fit(rng, value)
    }

    fn any_integer(&self, rng: &mut Rng, width: u32) -> Int {
        if rng.chance(self.zero) {
            return Int::zero(width);
        }
        let centre = if rng.chance(self.extreme) {
            match rng.below(4) {
                0 => Int::max_value(width, Signed),
                1 => Int::min_value(width, Signed),
                2 => Int::all_ones(width),
                _ => Int::from_i64(width, rng.word() as i64 >> rng.below(60)),
            }
        } else if rng.chance(self.constant) {
            rng.pick(&self.traits.constants).resize(width, Signed)
        } else {
            return Int::new(width, 1 + rng.below(self.small_limit));
        };
        centre.add(&Int::from_i64(width, rng.pick(&[0, 0, 0, 0, 1, -1, 1, -1, 2, -2])))
    }

    /// A float. Most are small multiples of a half, with which arithmetic is exact.
    pub(crate) fn float(&self, rng: &mut Rng) -> f64 {
        if rng.chance(self.extreme) {
            rng.pick(&[-0.0, 0.1, -1e9, 1e30, 1e-40, f64::INFINITY, f64::NEG_INFINITY, f64::NAN])
        } else {
            (rng.below(4 * self.small_limit) as f64 - self.small_limit as f64) / 2.0
        }
    }
}
