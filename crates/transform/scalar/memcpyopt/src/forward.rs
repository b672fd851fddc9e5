//! Gives a copy the source of the write that filled its own source.

use gyre_alias::{Contents, Location, Transfer, TransferSource, initial_contents};
use gyre_cleanup::{Address, Bytes, insert_offset, insert_transfer};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Access, Constant, Flags, Function, Inst, Int, Intrinsic, Op, Position, Type, Value};
use gyre_memory_ssa::{Clobber, MemorySsa};

use crate::undefined::{is_undefined, last_write};

/// What is to stand in place of a copy.
pub(crate) enum Plan {
    /// Nothing: the target holds those bytes already.
    Erase,
    Undefine,
    Zero,
    Fill(Value),
    Store(Value),
    /// A copy from this many bytes past an address.
    Copy {
        source: Address,
        offset: u64,
        may_overlap: bool,
    },
}

pub(crate) fn plan(editor: &Editor, memory: &mut MemorySsa, copy: &Transfer) -> Option<Plan> {
    let function = editor.function();
    let read = copy.read(function)?;
    let clobber = last_write(editor, memory, copy.inst, &read);
    let forwarded = clobber.and_then(|def| from_def(editor, memory, copy, &read, def));
    forwarded.or_else(|| {
        // A `memmove` between places that are apart is a `memcpy`.
        let TransferSource::Memory(source) = copy.source else { return None };
        let is_needless = function.intrinsic(copy.inst) == Some(Intrinsic::MemMove)
            && !memory.may_overlap(function, &copy.written(function), &read);
        is_needless.then(|| Plan::Copy {
            source: Address(source, copy.source_align(function)),
            offset: 0,
            may_overlap: false,
        })
    })
}

fn from_def(
    editor: &Editor,
    memory: &mut MemorySsa,
    copy: &Transfer,
    read: &Location,
    def: Inst,
) -> Option<Plan> {
    let function = editor.function();
    if matches!(function.op(def), Op::Store(access) if access.is_simple()) {
        return stored(function, read, def).map(Plan::Store);
    }
    let Some(earlier) = Transfer::of(function, def) else {
        return Some(match initial_contents(function, def, read.object.root()?)? {
            Contents::Undefined
                if is_undefined(editor, memory, copy.inst, &copy.written(function)) =>
            {
                Plan::Erase
            }
            Contents::Undefined => Plan::Undefine,
            Contents::Zeroed => Plan::Zero,
        });
    };
    let is_same_extent =
        copy.source == TransferSource::Memory(earlier.target) && copy.length == earlier.length;
    let offset =
        if is_same_extent { 0 } else { read.offset_in(function, &earlier.written(function))? };
    let source = match earlier.source {
        TransferSource::Byte(byte) => return Some(Plan::Fill(byte)),
        TransferSource::Memory(source) => source,
    };
    let whole = earlier.read(function)?;
    let original =
        if is_same_extent { whole } else { whole.part(offset.try_into().ok()?, read.size?)? };
    if memory.may_overlap(function, &earlier.written(function), &original)
        || memory.clobber_between(function, editor.dominators(), def, copy.inst, &original)
            != Clobber::None
    {
        return None;
    }
    let written = copy.written(function);
    if written.offset_in(function, &original).is_some() {
        return Some(Plan::Erase);
    }
    let may_overlap = memory.may_overlap(function, &written, &original);
    Some(Plan::Copy {
        source: Address(source, earlier.source_align(function)),
        offset,
        may_overlap,
    })
}

/// The value of `store`, if it is a scalar that fills exactly the bytes of `read`.
fn stored(function: &Function, read: &Location, store: Inst) -> Option<Value> {
    let (value, written) = (function.operands(store)[0], Location::of(function, store)?);
    let ty = function.ty(value);
    let is_dense = function.types().compound(ty).is_none()
        && function.module().layout()?.size_in_bits(ty)? == 8 * read.size?;
    (is_dense && written.size == read.size && read.offset_in(function, &written).is_some())
        .then_some(value)
}

/// Returns the new copy, if there is one.
pub(crate) fn apply(editor: &mut Editor, copy: &Transfer, plan: Plan) -> Option<Inst> {
    let (at, target) =
        (Position::Before(copy.inst), Address(copy.target, copy.target_align(editor.function())));
    let bytes = match plan {
        Plan::Erase => None,
        Plan::Undefine => Some(Bytes::Fill(editor.constant(Constant::undef(Type::I8)))),
        Plan::Zero => Some(Bytes::Fill(editor.constant(Constant::int(Int::zero(8))))),
        Plan::Fill(byte) => Some(Bytes::Fill(byte)),
        Plan::Store(value) => {
            let store = Op::Store(Access { align: Some(target.1), ..Access::default() });
            editor.insert(at, store, Flags::empty(), Type::VOID, &[value, target.0]);
            None
        }
        Plan::Copy { source, offset, may_overlap } => {
            let source =
                Address(insert_offset(editor, at, source.0, offset as i64), source.1.at(offset));
            Some(if may_overlap { Bytes::Move(source) } else { Bytes::Copy(source) })
        }
    };
    let replacement = bytes.map(|bytes| insert_transfer(editor, at, target, bytes, copy.length));
    editor.erase(copy.inst);
    replacement
}
