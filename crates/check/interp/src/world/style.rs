//! How one input chooses its numbers.

use std::hash::Hash;
use std::sync::Arc;

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::hash::hash_of;
use gyre_ir::{Attribute, AttributeSet, Function, Int, MdKind, Op};

/// A stream of numbers that depends only on a seed and a key (SplitMix64).
pub(crate) struct Dice(u64);

impl Dice {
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
    Dice::new(parent, hash_of(&detail)).word()
}

/// What the original function is like, as far as that limits or guides its inputs.
#[derive(Debug, Default)]
pub(crate) struct Habits {
    /// Its integer constants, once for each use. Those that it compares with count more.
    constants: Vec<Int>,
    /// Whether it has `!tbaa`, which pointers that overlap at random would break.
    has_types: bool,
    /// Whether it promises by metadata that some memory is left alone, also by calls.
    pub(crate) has_scopes: bool,
}

impl Habits {
    pub(crate) fn of(function: &Function) -> Self {
        let mut habits = Self::default();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            let weight = match function.op(inst) {
                Op::ICmp(_) | Op::Switch => 3,
                Op::Binary(_) | Op::Phi | Op::Select => 1,
                _ => 0,
            };
            for constant in function.operands(inst).iter().filter_map(|&it| function.as_int(it)) {
                habits.constants.extend(std::iter::repeat_n(constant.clone(), weight));
            }
            for attachment in function.attachments(inst) {
                use MdKind::*;
                habits.has_types |= attachment.kind == Tbaa;
                habits.has_scopes |=
                    matches!(attachment.kind, AliasScope | NoAlias | InvariantLoad);
            }
        }
        habits
    }
}

/// What the code promises of a value that the world is about to invent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wish {
    pub(crate) range: Option<(Int, Int)>,
    pub(crate) is_non_null: bool,
    /// Whether a broken promise is undefined behaviour, and not just poison.
    pub(crate) is_binding: bool,
    /// Whether nothing else points at the same object.
    pub(crate) is_unique: bool,
    pub(crate) size: u64,
    pub(crate) align: u64,
}

impl Wish {
    pub(crate) fn of(sets: &[&AttributeSet]) -> Self {
        let mut wish = Self::default();
        for set in sets {
            let is_copy = set.has(Attribute::ByVal) || set.has(Attribute::StructRet);
            wish.range = wish.range.or_else(|| set.range.clone());
            wish.is_non_null |= set.has(Attribute::NonNull) || set.dereferenceable > 0 || is_copy;
            wish.is_binding |= set.has(Attribute::NoUndef);
            wish.is_unique |= set.has(Attribute::NoAlias) || is_copy;
            wish.size = wish.size.max(set.dereferenceable).max(set.dereferenceable_or_null);
            wish.align = wish.align.max(set.align.map_or(1, |align| align.bytes()));
        }
        wish
    }
}

/// The odds with which one input invents things, in percent.
///
/// They vary from input to input, since no one choice gets through every function: a list ends
/// only where a pointer is null, and a long chain of checks is passed only if none is.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) seed: u64,
    pub(crate) habits: Arc<Habits>,
    zero: u64,
    constant: u64,
    extreme: u64,
    small_limit: u64,
    pub(crate) null: u64,
    /// That a new pointer points into the same object as the one before.
    pub(crate) overlap: u64,
    /// That a call changes the memory that it can find.
    pub(crate) clobber: u64,
    /// Whether objects are small, so that a new access is likely to miss them.
    pub(crate) is_cramped: bool,
    /// Whether variables start with their initializers.
    pub(crate) is_startup: bool,
}

impl Style {
    pub(crate) fn new(seed: u64, habits: Arc<Habits>) -> Self {
        let mut dice = Dice::new(seed, u64::MAX);
        let may_overlap = !habits.has_types && !habits.has_scopes;
        Self {
            seed,
            zero: dice.pick(&[3, 10, 25, 50, 75]),
            constant: if habits.constants.is_empty() { 0 } else { dice.pick(&[0, 15, 40, 70]) },
            extreme: dice.pick(&[0, 0, 5, 30]),
            small_limit: dice.pick(&[2, 4, 9, 20]),
            null: dice.pick(&[0, 3, 10, 25, 40]),
            overlap: if may_overlap { dice.pick(&[0, 0, 30, 100]) } else { 0 },
            clobber: if habits.has_scopes { 0 } else { dice.pick(&[0, 0, 20, 100]) },
            is_cramped: dice.chance(12),
            is_startup: dice.chance(40),
            habits,
        }
    }

    pub(crate) fn reseeded(&self, seed: u64) -> Self {
        Self::new(seed, self.habits.clone())
    }

    pub(crate) fn quiet() -> Self {
        let any = Self::new(0, Arc::default());
        Self { null: 0, overlap: 0, clobber: 0, is_cramped: false, is_startup: true, ..any }
    }

    /// An integer argument. Those are at an edge more often than memory is.
    pub(crate) fn argument(&self, dice: &mut Dice, width: u32, wish: &Wish) -> Int {
        let odds = Self { zero: self.zero / 3, extreme: self.extreme * 2 + 5, ..self.clone() };
        odds.integer(dice, width, wish)
    }

    pub(crate) fn integer(&self, dice: &mut Dice, width: u32, wish: &Wish) -> Int {
        let value = self.any_integer(dice, width);
        match &wish.range {
            Some((start, end))
                if start.width() == width && (wish.is_binding || dice.chance(80)) =>
            {
                let size = end.sub(start);
                let is_inside = value.sub(start).compare(&size, Unsigned).is_lt();
                let offset = value.checked_rem(&size, Unsigned).filter(|_| !is_inside);
                offset.map_or(value, |offset| start.add(&offset))
            }
            _ => value,
        }
    }

    fn any_integer(&self, dice: &mut Dice, width: u32) -> Int {
        if dice.chance(self.zero) {
            return Int::zero(width);
        }
        let centre = if dice.chance(self.extreme) {
            match dice.below(4) {
                0 => Int::max_value(width, Signed),
                1 => Int::min_value(width, Signed),
                2 => Int::all_ones(width),
                _ => Int::from_i64(width, dice.word() as i64 >> dice.below(60)),
            }
        } else if dice.chance(self.constant) {
            dice.pick(&self.habits.constants).resize(width, Signed)
        } else {
            return Int::new(width, 1 + dice.below(self.small_limit));
        };
        centre.add(&Int::from_i64(width, dice.pick(&[0, 0, 0, 0, 1, -1, 1, -1, 2, -2])))
    }

    /// A float. Most are small multiples of a half, with which arithmetic is exact.
    pub(crate) fn float(&self, dice: &mut Dice) -> f64 {
        if dice.chance(self.extreme) {
            dice.pick(&[-0.0, 0.1, -1e9, 1e30, 1e-40, f64::INFINITY, f64::NEG_INFINITY, f64::NAN])
        } else {
            (dice.below(4 * self.small_limit) as f64 - self.small_limit as f64) / 2.0
        }
    }
}
