//! What a loop is sure to run, and what is safe to run even if it does not.

use gyre_alias::Location;
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Set;
use gyre_ir::{
    Align, Attribute, Block, Def, Edge, Effects, Flags, Function, GlobalKind, Inst, Linkage, Op,
    Value,
};
use gyre_loopinfo::Loop;

/// A loop in canonical form.
pub(crate) struct Outline {
    pub(crate) id: Loop,
    pub(crate) entering: Edge,
    /// In reverse postorder.
    pub(crate) blocks: Vec<Block>,
    /// The instructions that may trap, and that run whenever the loop is entered.
    pub(crate) certain: Set<Inst>,
    pub(crate) speculates: bool,
}

impl Outline {
    pub(crate) fn of(editor: &Editor, id: Loop, speculates: bool) -> Option<Self> {
        let view = editor.view(id);
        let (entering, latch) = view.preheader_edge().zip(view.latch())?;
        let blocks = view.ordered_blocks();
        let certain = certain_insts(editor, id, &blocks, latch);
        view.has_dedicated_exits().then_some(Self { id, entering, blocks, certain, speculates })
    }

    /// The alignment with which `location` can be read before the loop, whatever the loop does.
    pub(crate) fn readable(&self, function: &Function, location: &Location) -> Option<Align> {
        // A sanitizer would report the load.
        let is_sanitized = function.attributes().text.windows(9).any(|it| it == b"sanitize_");
        let (size, align) =
            extent(function, location.base).filter(|_| self.speculates && !is_sanitized)?;
        let offset = u64::try_from(location.offset).ok()?;
        (offset.checked_add(location.size?)? <= size)
            .then(|| align.unwrap_or(Align::ONE).at(offset))
    }
}

/// Drops the flags of the offsets in an address, which may have held only where it was used.
pub(crate) fn drop_address_flags(editor: &mut Editor, mut pointer: Value) {
    while let Some(inst) = editor.function().as_inst(pointer)
        && matches!(editor.function().op(inst), Op::GetElementPtr(_) | Op::Cast(_))
    {
        editor.set_flags(inst, Flags::empty());
        pointer = editor.function().operands(inst)[0];
    }
}

/// Follows the first iteration until it may leave, stop, or go round some cycle.
fn certain_insts(editor: &Editor, id: Loop, blocks: &[Block], latch: Block) -> Set<Inst> {
    let (function, view) = (editor.function(), editor.view(id));
    let (mut certain, mut passed) = (Set::default(), Set::default());
    for &block in blocks {
        let is_always_run = editor.dominators().dominates(block, latch);
        for inst in function.insts(block) {
            if is_always_run {
                certain.insert(inst);
            }
            if function.effects(inst).intersects(Effects::INTERRUPT) {
                return certain;
            }
        }
        passed.insert(block);
        if function.successors(block).iter().any(|to| !view.contains(*to) || passed.contains(to)) {
            break;
        }
    }
    certain
}

/// How many bytes from `base` on can always be read, and its alignment.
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
