//! A stack slot of which every access is known.

use gyre_alias::{Location, Transfer};
use gyre_edit::{Edit, Editor};
use gyre_ir::{
    Align, Attribute, Captures, Function, Inst, Intrinsic, MdKind, ModRef, Op, Type, Use, Value,
};
use smallvec::{SmallVec, smallvec};

/// A slot with more uses is left alone.
const MOST_USES: usize = 96;

/// A slot in the frame whose address is kept nowhere.
pub(crate) struct Slot {
    pub(crate) inst: Inst,
    pub(crate) size: u64,
    pub(crate) align: Align,
    /// Its accesses. An instruction is listed once for each operand that points into it.
    pub(crate) accesses: SmallVec<[(Inst, ModRef); 8]>,
    pub(crate) markers: SmallVec<[Inst; 4]>,
    /// Whether anything may compare its address with another.
    pub(crate) is_compared: bool,
}

impl Slot {
    /// The slot that `pointer` is, if `copy` is as long as it.
    pub(crate) fn copied_whole(
        function: &Function,
        pointer: Value,
        copy: &Transfer,
    ) -> Option<Self> {
        let inst = function.as_inst(pointer)?;
        if Some(function.fixed_slot_size(inst)?) == copy.size {
            Self::of(function, inst)
        } else {
            None
        }
    }

    pub(crate) fn of(function: &Function, inst: Inst) -> Option<Self> {
        let Op::Alloca { ty, align, swifterror: false, .. } = function.op(inst) else {
            return None;
        };
        let size = function.fixed_slot_size(inst).filter(|&it| it > 0)?;
        let align = align.or(function.module().layout()?.align(ty))?;
        let mut slot = Self {
            inst,
            size,
            align,
            accesses: SmallVec::new(),
            markers: SmallVec::new(),
            is_compared: false,
        };
        let (mut pointers, mut budget): (SmallVec<[Value; 8]>, _) =
            (smallvec![inst.value()], MOST_USES);
        while let Some(pointer) = pointers.pop() {
            for site in function.uses(pointer) {
                budget = budget.checked_sub(1)?;
                match function.user(site) {
                    user if matches!(function.op(user), Op::GetElementPtr(_)) => {
                        pointers.push(user.value())
                    }
                    _ => slot.add_use(function, site)?,
                }
            }
        }
        Some(slot)
    }

    fn add_use(&mut self, function: &Function, site: Use) -> Option<()> {
        let (user, index) = (function.user(site), function.operand_index(site));
        match function.op(user) {
            Op::Load(access) if access.is_simple() => self.accesses.push((user, ModRef::READ)),
            Op::Store(access) if access.is_simple() && index == 1 => {
                self.accesses.push((user, ModRef::WRITE))
            }
            Op::ICmp(_) => self.is_compared = true,
            // The older form of a marker may cover only a part.
            _ if function.is_lifetime_marker(user) => {
                self.markers.push((index == 1).then_some(user)?)
            }
            _ => {
                // An intrinsic such as `llvm.invariant.start` speaks of the object itself.
                let call = function.as_call(user).filter(|it| {
                    !matches!(it.intrinsic(), Some(Intrinsic::ObjectSize | Intrinsic::Unknown))
                })?;
                let index = index.checked_sub(1).filter(|&it| it < call.arguments().len())?;
                let captures = Some(call.captures(index)).filter(|it| !it.keeps_provenance())?;
                self.is_compared |= captures != Captures::NONE;
                // A callee may do as it likes with memory that nobody is to read afterwards.
                let is_given = [Attribute::DeadOnReturn, Attribute::Writable]
                    .iter()
                    .any(|&it| call.argument_has(index, it));
                let given = if is_given { ModRef::WRITE } else { ModRef::empty() };
                self.accesses.push((user, call.access_through(index) | given));
            }
        }
        Some(())
    }

    /// The markers that start its lifetime.
    pub(crate) fn starts(&self, function: &Function) -> impl Iterator<Item = Inst> {
        let markers = self.markers.iter().copied();
        markers.filter(|&it| function.intrinsic(it) == Some(Intrinsic::LifetimeStart))
    }

    pub(crate) fn is_accessed_by(&self, inst: Inst) -> bool {
        self.accesses.iter().any(|it| it.0 == inst)
    }

    /// Whether `pointer` may stand for its address, which calls and callees may know is not null.
    pub(crate) fn can_move_to(&self, function: &Function, pointer: Value) -> bool {
        let ty = function.ty(pointer);
        let is_null_invalid = ty == Type::PTR && !function.has(Attribute::NullPointerIsValid);
        let is_in_slot = || Location::at(function, pointer, None).object.slot(function).is_some();
        ty == function.ty(self.inst.value()) && (is_null_invalid || is_in_slot())
    }

    /// Drops what its accesses promise of other memory, which they may be about to share.
    pub(crate) fn drop_promises(&self, editor: &mut Editor) {
        use MdKind::*;
        for &(access, _) in &self.accesses {
            editor.retain_attachments(access, |kind| {
                !matches!(
                    kind,
                    Tbaa | TbaaStruct
                        | AliasScope
                        | NoAlias
                        | InvariantLoad
                        | AccessGroup
                        | ParallelLoopAccess
                        | Other(_)
                )
            });
        }
    }

    /// Makes the debug records that name it say that they know no place.
    pub(crate) fn end_debug_uses(&self, editor: &mut Editor) {
        let sites: SmallVec<[Use; 2]> = editor.function().debug_uses(self.inst.value()).collect();
        for site in sites {
            editor.end_debug_use(site);
        }
    }

    /// Makes its users use `pointer`, and erases it with its markers.
    pub(crate) fn replace(&self, editor: &mut Editor, pointer: Value) {
        editor.drop_lifetime_markers(self.inst.value());
        editor.replace(self.inst, pointer);
    }
}

/// Gives the `alloca` `slot` at least this alignment.
pub(crate) fn raise_align(editor: &mut Editor, slot: Inst, wanted: Align) {
    let function = editor.function();
    let Op::Alloca { ty, align, inalloca, swifterror } = function.op(slot) else { return };
    if align.or_else(|| function.module().layout()?.align(ty)) < Some(wanted) {
        editor.set_op(slot, Op::Alloca { ty, align: Some(wanted), inalloca, swifterror });
    }
}
