//! Restores SSA after blocks were copied, where a block and its copy may reach the same use.

use gyre_edit::{Copies, Edit, Reshape, SsaUpdater};
use gyre_ir::{Block, Function, Inst, Type, Use, Value};
use smallvec::SmallVec;

/// How far above a debug record its value is looked for.
const MOST_BLOCKS: usize = 64;

/// The values of some blocks that are about to be copied.
pub struct Repair {
    insts: SmallVec<[Inst; 16]>,
    /// Copying ends every debug use, and those that only one version reaches are to stay.
    debug_uses: Vec<(Use, Value)>,
}

/// What a [`Repair`] did.
#[derive(Default)]
pub struct Repaired {
    /// The instructions whose operands changed, and the new phis. Some may be gone.
    pub changed: SmallVec<[Inst; 8]>,
    /// How many phis it made.
    pub phis: usize,
}

impl Repair {
    /// Notes what `blocks` define.
    pub fn before_copying(function: &Function, blocks: &[Block]) -> Self {
        let insts: SmallVec<[Inst; 16]> =
            blocks.iter().flat_map(|&it| function.insts(it)).collect();
        let debug_uses = insts.iter().flat_map(|it| function.debug_uses(it.value()));
        let debug_uses = debug_uses.map(|it| (it, function.used_value(it))).collect();
        Self { insts, debug_uses }
    }

    /// Gives each use the value of whichever version ran last, and erases the dead copies.
    ///
    /// Every edge into and out of the copies must be in place.
    pub fn finish(self, edit: &mut Reshape, copies: impl IntoIterator<Item = Copies>) -> Repaired {
        let copies: SmallVec<[Copies; 2]> = copies.into_iter().collect();
        let mut repaired = Repaired::default();
        if copies.is_empty() {
            return repaired;
        }
        for (site, value) in self.debug_uses {
            restore_debug_use(edit, site, value, &copies);
        }
        for inst in self.insts {
            repair(edit, inst, &copies, &mut repaired);
        }
        for copy in copies {
            edit.sweep(copy);
        }
        repaired
    }
}

/// A record keeps its value if the blocks above it lead straight to the original or to one copy.
fn restore_debug_use(edit: &mut Reshape, site: Use, value: Value, copies: &[Copies]) {
    let function = edit.function();
    let Some(home) = function.defining_block(value) else { return };
    let above = |&it: &Block| match function.edges_into(it) {
        [only] => Some(only.from),
        _ => None,
    };
    let defined = |it: Block| match copies.iter().find(|copy| copy.block(home) == Some(it)) {
        Some(copy) => Some(copy.value(value)),
        None => (it == home).then_some(value),
    };
    let path = std::iter::successors(Some(function.use_block(site)), above);
    if let Some(known) = path.take(MOST_BLOCKS).find_map(defined) {
        edit.set_use(site, known);
    }
}

/// Has each later use of `inst` take its value from whichever of it and its copies ran.
fn repair(edit: &mut Reshape, inst: Inst, copies: &[Copies], repaired: &mut Repaired) {
    let (function, value) = (edit.function(), inst.value());
    if function.ty(value) == Type::VOID {
        return;
    }
    let home = function.block_of(inst);
    let sites: SmallVec<[Use; 8]> =
        function.uses(value).filter(|&it| function.use_block(it) != home).collect();
    if sites.is_empty() {
        return;
    }
    let mut variable = SsaUpdater::new(function.ty(value), function.name(value));
    variable.define(home, value);
    for copy in copies {
        if let Some(block) = copy.block(home) {
            variable.define(block, copy.value(value));
        }
    }
    for &site in &sites {
        variable.rewrite(edit, site);
    }
    let phis = variable.into_phis();
    repaired.phis += phis.len();
    repaired.changed.extend(sites.iter().map(|&it| edit.function().user(it)).chain(phis));
}
