//! The bytes of a slot that each of its users touches.

use std::ops::Range;

use gyre_edit::{Edit, Editor};
use gyre_fold::gep_offset;
use gyre_ir::{Align, Function, Inst, Intrinsic, Op, Type, Use};
use smallvec::{SmallVec, smallvec};

use crate::lanes::Lane;
use crate::lifetimes;

/// A load or store of an aggregate with more scalars than this keeps its slot whole.
const MOST_SCALARS: usize = 32;

/// One user that touches bytes.
pub(crate) struct Slice {
    pub(crate) inst: Inst,
    pub(crate) bytes: Range<u64>,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    Load(Scalars),
    Store(Scalars),
    /// With this byte, or with `undef`.
    Fill(Option<u8>),
    CopyIn(Far),
    CopyOut(Far),
}

impl Kind {
    /// What is loaded or stored.
    pub(crate) fn scalars(&self) -> &[Scalar] {
        match self {
            Self::Load(scalars) | Self::Store(scalars) => scalars,
            _ => &[],
        }
    }
}

/// The other end of a copy.
#[derive(Clone, Copy)]
pub(crate) struct Far {
    /// Which operand of the call it is. The value may be replaced while the slot is split.
    pub(crate) operand: usize,
    pub(crate) align: Align,
}

/// What is loaded or stored, or one member of that.
pub(crate) struct Scalar {
    pub(crate) bytes: Range<u64>,
    pub(crate) ty: Type,
    /// Its indices in the aggregate.
    pub(crate) path: SmallVec<[u32; 2]>,
    /// Its place in the vector there, if it is only one lane.
    pub(crate) lane: Option<Lane>,
}

pub(crate) type Scalars = SmallVec<[Scalar; 1]>;

/// Every use of a slot.
pub(crate) struct Uses {
    pub(crate) size: u64,
    /// Sorted by instruction.
    pub(crate) slices: SmallVec<[Slice; 8]>,
    /// The slot itself, its addresses and its lifetime markers.
    pub(crate) scaffolding: SmallVec<[Inst; 16]>,
    /// Its lifetime markers, if a lifetime can start after it has been written.
    pub(crate) markers: SmallVec<[Inst; 4]>,
    /// The phis and selects of its addresses. They must go before it can be split.
    pub(crate) choices: SmallVec<[Inst; 2]>,
}

/// Why a slot stays whole.
pub(crate) enum Obstacle {
    /// This call or store takes its address. That holds for as long as the instruction is there.
    Escape(Inst),
    /// It is no single object, or is accessed in a way that has no slice, or out of bounds.
    Other,
}

/// Adds to `steps` the number of uses that it looks at.
pub(crate) fn collect(editor: &Editor, slot: Inst, steps: &mut usize) -> Result<Uses, Obstacle> {
    let function = editor.function();
    let size = size_of(function, slot).ok_or(Obstacle::Other)?;
    let mut uses = Uses {
        size,
        slices: SmallVec::new(),
        scaffolding: smallvec![slot],
        markers: SmallVec::new(),
        choices: SmallVec::new(),
    };
    let mut pending: SmallVec<[_; 8]> = smallvec![(slot.value(), 0u64)];
    while let Some((pointer, offset)) = pending.pop() {
        for site in function.uses(pointer) {
            *steps += 1;
            let user = function.user(site);
            match function.op(user) {
                Op::GetElementPtr(source) => {
                    let step = gep_offset(function, source, function.operands(user));
                    let moved = step.and_then(|it| offset.checked_add_signed(it.to_i64()?));
                    pending.push((user.value(), moved.ok_or(Obstacle::Other)?));
                    uses.scaffolding.push(user);
                }
                Op::Phi | Op::Select => uses.choices.push(user),
                Op::Call(_) if function.is_lifetime_marker(user) => {
                    uses.scaffolding.push(user);
                    // LLVM drops a marker of the older form that points inside a slot.
                    uses.markers.extend((offset == 0).then_some(user));
                }
                Op::Call(_) | Op::Invoke(_) if function.intrinsic(user).is_none() => {
                    return Err(Obstacle::Escape(user));
                }
                Op::Store(_) if function.operand_index(site) == 0 => {
                    return Err(Obstacle::Escape(user));
                }
                _ => {
                    let slice = slice(function, site, offset).filter(|it| it.bytes.end <= size);
                    uses.slices.push(slice.ok_or(Obstacle::Other)?);
                }
            }
        }
    }
    // A copy within the slot is two slices.
    uses.slices.sort_unstable_by_key(|slice| slice.inst);
    if !lifetimes::may_restart(editor, &uses.markers) {
        uses.markers.clear();
    }
    let copies_within = uses.slices.windows(2).any(|pair| pair[0].inst == pair[1].inst);
    if copies_within { Err(Obstacle::Other) } else { Ok(uses) }
}

/// The size of a single object in the entry block.
fn size_of(function: &Function, slot: Inst) -> Option<u64> {
    let Op::Alloca { ty, inalloca: false, swifterror: false, .. } = function.op(slot) else {
        return None;
    };
    let is_single =
        function.operands(slot).iter().all(|&n| function.as_int(n).is_some_and(|n| n.is_one()));
    if !is_single || !function.has_inst(slot) || function.block_of(slot) != function.entry() {
        return None;
    }
    // Debug information counts in bits.
    function.module().layout()?.alloc_size(ty).filter(|&size| size < 1 << 56)
}

fn slice(function: &Function, site: Use, offset: u64) -> Option<Slice> {
    let (inst, index) = (function.user(site), function.operand_index(site));
    let typed = |value, kind: fn(Scalars) -> Kind| {
        let (ty, mut scalars) = (function.ty(value), Scalars::new());
        flatten(function, ty, offset, &[], &mut scalars)?;
        Some((function.module().layout()?.store_size(ty)?, kind(scalars)))
    };
    let (length, kind) = match function.op(inst) {
        Op::Load(access) if access.is_simple() => typed(inst.value(), Kind::Load)?,
        Op::Store(access) if access.is_simple() && index == 1 => {
            typed(function.operands(inst)[0], Kind::Store)?
        }
        Op::Call(_) => transfer(function, inst, index)?,
        _ => return None,
    };
    Some(Slice { inst, bytes: offset..offset.checked_add(length)?, kind })
}

fn transfer(function: &Function, inst: Inst, operand: usize) -> Option<(u64, Kind)> {
    use Intrinsic::{MemCpy, MemMove, MemSet};
    let call =
        function.as_call(inst).filter(|it| !it.is_volatile() && it.bundles().next().is_none())?;
    let &[_, second, length, _] = call.arguments() else { return None };
    let far = |index: usize| {
        let align = call.argument_attributes(index)[0].align.unwrap_or(Align::ONE);
        Far { operand: index + 1, align }
    };
    // The callee is the first operand.
    let kind = match (call.intrinsic()?, operand) {
        (MemSet, 1) if function.as_constant(second).is_some_and(|it| it.is_undefined()) => {
            Kind::Fill(None)
        }
        (MemSet, 1) => Kind::Fill(Some(function.as_int(second)?.to_u64()?.try_into().ok()?)),
        (MemCpy | MemMove, 1) => Kind::CopyIn(far(1)),
        (MemCpy | MemMove, 2) => Kind::CopyOut(far(0)),
        _ => return None,
    };
    Some((function.as_int(length)?.to_u64()?, kind))
}

fn flatten(
    function: &Function,
    ty: Type,
    offset: u64,
    path: &[u32],
    scalars: &mut Scalars,
) -> Option<()> {
    let (types, layout) = (function.types(), function.module().layout()?);
    let size = layout.store_size(ty).filter(|&size| size > 0 && scalars.len() < MOST_SCALARS)?;
    let Some(count) = types.member_count(ty).filter(|_| !types.is_vector(ty)) else {
        let bytes = offset..offset.checked_add(size)?;
        scalars.push(Scalar { bytes, ty, path: path.into(), lane: None });
        return Some(());
    };
    (0..count).try_for_each(|index| {
        let member = types.member(ty, index)?;
        let start = match layout.field_offsets(ty) {
            Some(offsets) => offsets[index as usize],
            None => layout.alloc_size(member)? * index,
        };
        flatten(
            function,
            member,
            offset.checked_add(start)?,
            &[path, &[index as u32]].concat(),
            scalars,
        )
    })
}
