//! Cuts a slot wherever an access starts or ends, and gives each part a type.

use std::ops::Range;

use gyre_ir::{FloatKind, Function, Type};
use smallvec::SmallVec;

use crate::convert::is_convertible;
use crate::slices::{Kind, Uses};

/// A slot with an access that would become more than this many stays whole.
const MOST_PARTS_EACH: usize = 64;
/// The most bytes that become an integer although nothing accesses them as one.
const WORD_BYTES: u64 = 8;
/// The widest integer or lane that is made a constant from a fill.
const MOST_FILLED_BITS: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// It is never read, so what is written to it goes.
    Dead,
    /// It is only copied and filled.
    Bytes,
    /// It is loaded or stored, and becomes a value of this type.
    Value(Type),
    /// It is accessed with this type, but stays in memory because bytes are also copied through it.
    /// As one value they would share their poison, and an integer would drop their provenance.
    Relayed(Type),
    /// It is relayed and also loaded. Its loads read a value that is kept beside the memory.
    Mirrored(Type),
}

pub(crate) struct Part {
    pub(crate) bytes: Range<u64>,
    pub(crate) content: Content,
}

/// What has been seen of one part.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The type of an access to exactly this part, a pointer if there is one.
    exact: Option<Type>,
    /// Whether it has accesses of several types, or one that is wider.
    is_mixed: bool,
    /// Whether an access has a type that has no other form.
    is_rigid: bool,
    /// Of the vectors that it is accessed as, the one with the most lanes.
    finest: Option<Type>,
    /// Whether an access is anything but a plain vector of exactly this part.
    has_other_than_vectors: bool,
    /// Whether it is copied or filled.
    is_raw: bool,
    /// Whether it is filled with a byte other than zero.
    has_pattern: bool,
    is_copied_in: bool,
    is_copied_out: bool,
    is_loaded: bool,
}

/// The positions among `parts` of those that make up `bytes`.
pub(crate) fn within(parts: &[Part], bytes: &Range<u64>) -> Range<usize> {
    let position = |offset| parts.partition_point(|part| part.bytes.start < offset);
    position(bytes.start)..position(bytes.end)
}

/// `None` if the slot cannot be split, or if that gains nothing.
pub(crate) fn choose(function: &Function, uses: &Uses, may_mirror: bool) -> Option<Vec<Part>> {
    let mut cuts = SmallVec::<[u64; 64]>::from_slice(&[0, uses.size]);
    for slice in &uses.slices {
        let members = slice.kind.scalars().iter().map(|it| &it.bytes);
        for bytes in members.filter(|&it| *it != slice.bytes).chain([&slice.bytes]) {
            cuts.extend_from_slice(&[bytes.start, bytes.end]);
        }
    }
    cuts.sort_unstable();
    cuts.dedup();
    let mut parts: Vec<Part> =
        cuts.windows(2).map(|it| Part { bytes: it[0]..it[1], content: Content::Dead }).collect();
    // Each marker is repeated for every part.
    if uses.markers.len() * parts.len() > MOST_PARTS_EACH * (uses.markers.len() + uses.slices.len())
    {
        return None;
    }
    let evidence = gather(function, uses, &parts)?;
    for (part, evidence) in parts.iter_mut().zip(evidence) {
        part.content = match evidence.content(function, part.bytes.end - part.bytes.start)? {
            Content::Relayed(ty) if may_mirror && evidence.is_loaded => Content::Mirrored(ty),
            content => content,
        };
    }
    let has = |wanted: fn(Content) -> bool| parts.iter().any(|part| wanted(part.content));
    let is_settled = matches!(&parts[..], [Part { content: Content::Value(_), .. }])
        && uses
            .scaffolding
            .iter()
            .all(|&it| !matches!(function.op(it), gyre_ir::Op::GetElementPtr(_)))
        && is_uniform(uses);
    let gains = has(|it| matches!(it, Content::Value(_) | Content::Mirrored(_)))
        || !has(|it| it != Content::Dead);
    (gains && !is_settled).then_some(parts)
}

/// Whether every access is a plain load or store of one type, which needs only promotion.
fn is_uniform(uses: &Uses) -> bool {
    let mut types = uses.slices.iter().map(|slice| match slice.kind.scalars() {
        [only] if only.path.is_empty() => Some(only.ty),
        _ => None,
    });
    types.next().flatten().is_some_and(|first| types.all(|ty| ty == Some(first)))
}

fn gather(function: &Function, uses: &Uses, parts: &[Part]) -> Option<Vec<Evidence>> {
    let mut evidence = vec![Evidence::default(); parts.len()];
    for slice in &uses.slices {
        let span = Some(within(parts, &slice.bytes)).filter(|it| it.len() <= MOST_PARTS_EACH)?;
        if !matches!(slice.kind, Kind::Load(_) | Kind::Store(_)) {
            for seen in &mut evidence[span] {
                seen.is_raw = true;
                seen.has_pattern |= matches!(slice.kind, Kind::Fill(Some(1..)));
                seen.is_copied_in |= matches!(slice.kind, Kind::CopyIn(_));
                seen.is_copied_out |= matches!(slice.kind, Kind::CopyOut(_));
            }
        }
        for scalar in slice.kind.scalars() {
            let span = within(parts, &scalar.bytes);
            let (is_exact, is_rigid) = (span.len() == 1, !is_convertible(function, scalar.ty));
            let is_even_vector = is_rigid
                && is_plain_vector(function, scalar.ty)
                && function.types().member_count(scalar.ty).is_some_and(u64::is_power_of_two);
            for seen in &mut evidence[span] {
                seen.is_mixed |= !is_exact || seen.exact.is_some_and(|ty| ty != scalar.ty);
                seen.exact =
                    seen.exact.filter(|ty| ty.is_pointer()).or(is_exact.then_some(scalar.ty));
                seen.is_rigid |= is_rigid;
                seen.has_other_than_vectors |= !is_exact || !is_even_vector;
                let lanes = |ty: &Type| function.types().member_count(*ty);
                seen.finest = seen
                    .finest
                    .into_iter()
                    .chain(is_even_vector.then_some(scalar.ty))
                    .max_by_key(lanes);
                seen.is_loaded |= matches!(slice.kind, Kind::Load(_));
            }
        }
    }
    Some(evidence)
}

impl Evidence {
    fn content(self, function: &Function, size: u64) -> Option<Content> {
        Some(match () {
            _ if !self.is_loaded && !self.is_copied_out => Content::Dead,
            // What is only filled, or never written, has neither poison nor provenance.
            _ if self.exact.is_none()
                && !self.is_mixed
                && !self.is_copied_in
                && size <= WORD_BYTES =>
            {
                Content::Value(Type::int(8 * size as u32))
            }
            _ if self.exact.is_none() && !self.is_mixed => Content::Bytes,
            _ if self.is_copied_in && self.is_copied_out => {
                Content::Relayed(self.ty(function, size)?)
            }
            _ => Content::Value(self.ty(function, size)?),
        })
    }

    fn ty(self, function: &Function, size: u64) -> Option<Type> {
        let is_huge = |ty| function.types().scalar(ty).int_width() > Some(MOST_FILLED_BITS);
        self.common_type(function, size).filter(|&ty| !(self.has_pattern && is_huge(ty)))
    }

    /// A type that can stand for all accesses.
    fn common_type(self, function: &Function, size: u64) -> Option<Type> {
        let fills =
            |ty| function.module().layout().and_then(|it| it.size_in_bits(ty)) == Some(8 * size);
        match self.exact {
            Some(ty) if !self.is_mixed && (!self.is_raw || !self.is_rigid && fills(ty)) => Some(ty),
            // Without a pattern, only values of this type come in or only such values go out.
            Some(ty)
                if !self.is_mixed && !self.has_pattern && ty == Type::float(FloatKind::X86Fp80) =>
            {
                Some(ty)
            }
            // A vector keeps its own type, since as an integer one poison lane would spoil the rest.
            Some(ty) if !self.is_mixed && is_plain_vector(function, ty) => Some(ty),
            // Through the vector with the narrowest lanes, poison spreads no further than in memory.
            _ if self.is_rigid && !self.has_other_than_vectors => self.finest,
            _ if self.is_rigid => None,
            Some(ty) if ty.is_pointer() => Some(ty),
            _ => Some(Type::int(8 * size as u32)),
        }
    }
}

/// A vector of whole bytes, which is a constant when they are filled.
pub(crate) fn is_plain_vector(function: &Function, ty: Type) -> bool {
    let lane = function.types().scalar(ty);
    let is_whole = lane.is_float() || lane.int_width().is_some_and(|width| width % 8 == 0);
    lane != ty && is_whole && is_convertible(function, lane)
}
