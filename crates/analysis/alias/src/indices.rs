//! Compares addresses that have variable indices and start from one pointer.
//!
//! Their difference is `constant + scale * index + ...`, in which equal indices cancel:
//!
//! ```text
//!   a[i + 1] - a[i]      =  4                   exactly one element on
//!   s[i].y   - s[j].x    =  4 + 12*i - 12*j     4 modulo 12, so the fields never meet
//!   s.data[i & 7] - s.n  =  8 + 4*(i & 7)       from 8 to 36, so past the first field
//! ```

use gyre_fold::{known_range, split_gep};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, CastOp, Flags, Function, Int, Op, Value};
use smallvec::SmallVec;

use crate::{Location, Object, place_in_global};

/// How many `getelementptr`s are followed from an address.
const MOST_STEPS: usize = 4;
/// How many operations are looked through in an index.
const MOST_OPERATIONS: usize = 4;

/// `index * scale`, with the index extended to 64 bits.
struct Term {
    index: Value,
    extension: Signedness,
    scale: i64,
}

/// One address less another, modulo 2^64.
#[derive(Default)]
struct Difference {
    constant: i64,
    terms: SmallVec<[Term; 4]>,
    /// Whether it may not hold over the integers.
    may_wrap: bool,
}

/// For each of two addresses, the pointer that it is an offset from, and how far that is from a
/// place that both start from. The pointers differ only as constant offsets into one global.
#[derive(Clone, Copy)]
struct Shared([(Value, i32); 2]);

impl Shared {
    fn reversed(self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

/// How many bytes `to` is past `from`, if that is constant.
pub(crate) fn distance(function: &Function, from: &Location, to: &Location) -> Option<i64> {
    let difference = Difference::between(function, from, to, shared_pointer(function, from, to)?)?;
    difference.terms.is_empty().then_some(difference.constant)
}

#[inline]
pub(crate) fn are_apart(function: &Function, a: &Location, b: &Location) -> bool {
    let Some(sizes) = a.extent().zip(b.extent()) else { return false };
    let Some(shared) = shared_pointer(function, a, b) else { return false };
    let (a_size, b_size) = (i128::from(sizes.0), i128::from(sizes.1));
    is_above(function, a, b, shared)
        || is_above(function, b, a, shared.reversed())
        || Difference::between(function, a, b, shared).is_some_and(|difference| {
            difference.modulus().is_some_and(|modulus| {
                let rest = i128::from(difference.constant).rem_euclid(modulus);
                rest >= a_size && modulus - rest >= b_size
            }) || difference
                .bounds(function)
                .is_some_and(|(low, high)| low >= a_size || high <= -b_size)
        })
}

/// `pointer` and those that it is an offset from.
#[inline]
fn chain<'f>(function: &'f Function, pointer: Value) -> impl Iterator<Item = Value> + 'f {
    let step = |&pointer: &Value| match function.as_op(pointer)? {
        (Op::GetElementPtr(_), operands) => operands.first().copied(),
        _ => None,
    };
    std::iter::successors(Some(pointer), step).take(MOST_STEPS + 1)
}

#[inline]
fn shared_pointer(function: &Function, a: &Location, b: &Location) -> Option<Shared> {
    let same = chain(function, a.base).find(|&own| chain(function, b.base).any(|it| it == own));
    if let Some(same) = same {
        return Some(Shared([(same, 0); 2]));
    } else if !matches!(a.object, Object::Global(_)) || a.object != b.object {
        return None;
    }
    let start = |location: &Location| {
        let pointer = chain(function, location.base).last()?;
        let is_wide =
            function.module().layout()?.index_width(function.ty(pointer).address_space()?) == 64;
        place_in_global(function, pointer).filter(|_| is_wide).map(|it| (pointer, it.1))
    };
    Some(Shared([start(a)?, start(b)?]))
}

/// Whether `low` is a fixed place, and `high` starts above it and has indices that only add.
fn is_above(function: &Function, high: &Location, low: &Location, shared: Shared) -> bool {
    let Shared([(high_start, high_offset), (low_start, low_offset)]) = shared;
    let least = || {
        let mut steps = chain(function, high.base).take_while(|&it| it != high_start);
        steps.try_fold(
            i64::from(high.offset) + i64::from(high_offset) - i64::from(low_offset),
            |least, step| {
                let inst = function.as_inst(step)?;
                let Op::GetElementPtr(source) = function.op(inst) else { return None };
                if !function.flags(inst).contains(Flags::INBOUNDS | Flags::NUW) {
                    return None;
                }
                least.checked_add(
                    split_gep(function, source, function.operands(inst))?.constant.to_i64()?,
                )
            },
        )
    };
    let end = low.size.map(|size| i128::from(low.offset) + i128::from(size));
    low.base == low_start && end.zip(least()).is_some_and(|(end, least)| end <= least.into())
}

impl Difference {
    fn between(
        function: &Function,
        from: &Location,
        to: &Location,
        shared: Shared,
    ) -> Option<Self> {
        let mut difference = Self::default();
        for ((location, sign), (start, offset)) in [(from, -1), (to, 1)].into_iter().zip(shared.0) {
            difference.add_constant(i64::from(location.offset) + i64::from(offset), sign)?;
            for step in chain(function, location.base).take_while(|&it| it != start) {
                difference.add_step(function, step, sign)?;
            }
        }
        difference.terms.retain(|it| it.scale != 0);
        Some(difference)
    }

    fn add_step(&mut self, function: &Function, step: Value, sign: i64) -> Option<()> {
        let inst = function.as_inst(step)?;
        let Op::GetElementPtr(source) = function.op(inst) else { return None };
        let offset = split_gep(function, source, function.operands(inst))?;
        if offset.constant.width() != 64 {
            return None;
        }
        self.may_wrap |= offset.wraps || !function.flags(inst).contains(Flags::INBOUNDS);
        self.add_constant(offset.constant.to_i64()?, sign)?;
        for term in &offset.terms {
            self.add_index(function, term.index, term.scale.to_i64()?.checked_mul(sign)?)?;
        }
        Some(())
    }

    fn add_constant(&mut self, amount: i64, scale: i64) -> Option<()> {
        self.constant = self.constant.checked_add(amount.checked_mul(scale)?)?;
        Some(())
    }

    fn add_index(&mut self, function: &Function, mut index: Value, mut scale: i64) -> Option<()> {
        let mut extension = Signed;
        for _ in 0..MOST_OPERATIONS {
            let width = function.ty(index).int_width().filter(|&it| it <= 64)?;
            let Some(inst) = function.as_inst(index) else { break };
            let (op, flags) = (function.op(inst), function.flags(inst));
            match (op, function.operands(inst)) {
                (Op::Cast(CastOp::SExt), _) if extension == Signed => {}
                (Op::Cast(CastOp::ZExt), _)
                    if extension == Signed && flags.contains(Flags::NNEG) => {}
                (Op::Cast(CastOp::ZExt), _) => extension = Unsigned,
                (Op::Binary(op), &[_, right]) => {
                    let amount = function.as_int(right).and_then(|it| it.to_i128(extension));
                    let Some(amount) = amount.and_then(|it| i64::try_from(it).ok()) else { break };
                    let promise = if extension == Signed { Flags::NSW } else { Flags::NUW };
                    let is_exact = flags.intersects(promise | Flags::DISJOINT);
                    match op {
                        _ if !is_exact && width < 64 => break,
                        BinaryOp::Add => self.add_constant(amount, scale)?,
                        BinaryOp::Or if is_exact => self.add_constant(amount, scale)?,
                        BinaryOp::Mul => scale = scale.checked_mul(amount)?,
                        BinaryOp::Shl if (0..32).contains(&amount) => {
                            scale = scale.checked_mul(1 << amount)?
                        }
                        _ => break,
                    }
                    self.may_wrap |= !is_exact;
                }
                _ => break,
            }
            index = function.operands(inst)[0];
        }
        match self.terms.iter_mut().find(|it| (it.index, it.extension) == (index, extension)) {
            Some(term) => term.scale = term.scale.checked_add(scale)?,
            None => self.terms.push(Term { index, extension, scale }),
        }
        Some(())
    }

    /// What every term is a multiple of. Only a power of two survives wrapping.
    fn modulus(&self) -> Option<i128> {
        let common = self.terms.iter().map(|it| it.scale.unsigned_abs()).reduce(gcd)?;
        Some(i128::from(if self.may_wrap { 1 << common.trailing_zeros() } else { common }))
    }

    /// Its least and greatest value, if both are far from wrapping.
    fn bounds(&self, function: &Function) -> Option<(i128, i128)> {
        let (mut low, mut high) = (i128::from(self.constant), i128::from(self.constant));
        for term in &self.terms {
            let range = known_range(function, term.index)?;
            let scaled = |end: Int| end.to_i128(term.extension)?.checked_mul(term.scale.into());
            let (first, last) =
                (scaled(range.min(term.extension))?, scaled(range.max(term.extension))?);
            (low, high) = (low.checked_add(first.min(last))?, high.checked_add(first.max(last))?);
        }
        (low > -(1 << 62) && high < 1 << 62).then_some((low, high))
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
