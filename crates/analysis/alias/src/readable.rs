//! Whether a load may be made where the program had none.

use gyre_ir::{Align, Attribute, Block, Def, Function, GlobalKind, Inst, Linkage, Op, Value};
use smallvec::SmallVec;

use crate::Location;

/// How many instructions are searched for one that may free an argument's memory.
const MOST_INSTS: usize = 512;

/// The alignment with which `size` bytes at `pointer` can be read just before `at`, if they can.
///
/// The flags of the offsets in `pointer` are not vouched for: see `Edit::drop_address_flags`.
pub fn readable(function: &Function, pointer: Value, size: u64, at: Inst) -> Option<Align> {
    readable_location(function, &Location::at(function, pointer, Some(size)), at)
}

/// [`readable`] for the bytes of an access.
pub fn readable_location(function: &Function, location: &Location, at: Inst) -> Option<Align> {
    let (size, align) = extent(function, location.base)?;
    let offset = u64::try_from(location.offset).ok()?;
    // A sanitizer would report the load.
    let is_readable = offset.checked_add(location.size?)? <= size
        && !function.attributes().is_sanitized()
        && !may_be_freed(function, location.base, at);
    is_readable.then(|| align.unwrap_or(Align::ONE).at(offset))
}

/// `dereferenceable` speaks of the function's entry, so what runs between there and `at` matters.
fn may_be_freed(function: &Function, base: Value, at: Inst) -> bool {
    let Def::Argument(index) = function.def(base) else { return false };
    if function.argument_attributes(index).has(Attribute::ByVal)
        || function.has(Attribute::NoFree)
            && function.has(Attribute::NoSync)
            && !function.has(Attribute::PresplitCoroutine)
    {
        return false;
    }
    let (mut blocks, mut next_block) = (SmallVec::<[Block; 16]>::new(), 0);
    let (mut block, mut next) = (function.block_of(at), function.previous_inst(at));
    let mut budget = MOST_INSTS;
    loop {
        while let Some(inst) = next {
            // Debug records cost nothing, so that `-g` changes no decision.
            budget -= usize::from(!function.op(inst).is_debug());
            if budget == 0 || function.may_free(inst) {
                return true;
            }
            next = function.previous_inst(inst);
        }
        for source in function.predecessors(block) {
            if blocks.len() > MOST_INSTS / 4 {
                return true;
            } else if !blocks.contains(&source) {
                blocks.push(source);
            }
        }
        let Some(&source) = blocks.get(next_block) else { return false };
        (block, next, next_block) = (source, function.last_inst(source), next_block + 1);
    }
}

/// How many bytes from `base` on can be read at first, and its alignment.
fn extent(function: &Function, base: Value) -> Option<(u64, Option<Align>)> {
    let layout = function.module().layout()?;
    match function.def(base) {
        Def::Argument(index) => {
            let attributes = function.argument_attributes(index);
            let copied = attributes.pointee.filter(|_| attributes.has(Attribute::ByVal));
            Some((
                copied.and_then(|ty| layout.store_size(ty)).unwrap_or(attributes.dereferenceable),
                attributes.align,
            ))
        }
        Def::Inst(inst) => {
            let Op::Alloca { ty, align, swifterror: false, .. } = function.op(inst) else {
                return None;
            };
            // `stackrestore` can free any slot that was made later than the entry block.
            let is_fixed = function.block_of(inst) == function.entry()
                && function
                    .operands(inst)
                    .iter()
                    .all(|&n| function.as_int(n).is_some_and(|n| n.is_one()));
            Some((layout.store_size(ty).filter(|_| is_fixed)?, align))
        }
        Def::Constant(_) => {
            let global = function.module().global(function.as_global(base)?);
            let GlobalKind::Variable(variable) = &global.kind else { return None };
            let size = layout
                .store_size(global.value_type)
                .filter(|_| global.linkage != Linkage::ExternWeak)?;
            Some((size, variable.align))
        }
    }
}
