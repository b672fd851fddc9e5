//! Seeds from the phis of a loop of one block: accumulators that are updated alike.
//!
//! Each keeps its own lane, so no sum is reordered.

use gyre_edit::Edit;
use gyre_ir::{Block, Edge, Function, Inst, Use, Value};

use crate::Vectorizer;
use crate::emit::{Vectors, before, gather};
use crate::reductions::first_load_offset;
use crate::tree::{Grower, Kind, Lanes, Tree};

/// The edge into a loop of one block, and its back edge.
fn edges(function: &Function, block: Block) -> Option<[Edge; 2]> {
    let &[a, b] = function.edges_into(block) else { return None };
    let [entering, back] = if a.from == block { [b, a] } else { [a, b] };
    let is_plain = !function.op(function.terminator(entering.from)).is_pad()
        && function.op(function.terminator(entering.from)).call_site().is_none();
    (back.from == block && entering.from != block && is_plain).then_some([entering, back])
}

/// Adds to `groups` the phis of `block` that one kind of operation updates, in the order of their loads.
pub(crate) fn find_accumulators(function: &Function, block: Block, groups: &mut Vec<Vec<Inst>>) {
    let Some([_, back]) = edges(function, block) else { return };
    let key = |phi: Inst| {
        let (ty, next) = (function.ty(phi.value()), function.phi_input(phi, back));
        let is_own =
            function.defining_block(next) == Some(block) && function.has_one_use(phi.value());
        let op = function.as_op(next).filter(|_| is_own && (ty.is_float() || ty.is_int()))?.0;
        Some(((ty.is_float(), op.keyword()), first_load_offset(function, next)?, phi))
    };
    let mut phis: Vec<_> = function.phis(block).filter_map(key).collect();
    phis.sort_unstable();
    let alike =
        phis.chunk_by(|a, b| a.0 == b.0 && function.ty(a.2.value()) == function.ty(b.2.value()));
    groups.extend(alike.filter(|it| it.len() > 1).map(|it| it.iter().map(|it| it.2).collect()));
}

impl Vectorizer<'_, '_> {
    /// Vectorizes the widest pieces of a group that pay, and returns how many there are.
    pub(crate) fn vectorize_accumulators(&mut self, phis: &[Inst]) -> usize {
        let bits = self.machine.bits(self.editor.function().ty(phis[0].value()));
        self.in_pieces(phis, bits, Self::try_accumulators)
    }

    fn try_accumulators(&mut self, phis: &[Inst]) -> bool {
        let function = self.editor.function();
        let Some(block) =
            phis.iter().all(|&it| function.has_inst(it)).then(|| function.block_of(phis[0]))
        else {
            return false;
        };
        let [entering, back] = edges(function, block).expect("no edge has changed");
        let [starts, nexts]: [Lanes; 2] = [entering, back]
            .map(|edge| phis.iter().map(|&it| function.phi_input(it, edge)).collect());
        let mut grower =
            Grower { function, aliases: self.aliases, block, stores: &[], tree: Tree::default() };
        let own = grower.tree.add_phis(phis.iter().map(|it| it.value()).collect());
        let (root, tree) = (grower.grow(nexts.clone()), grower.tree);
        let uses = nexts.iter().flat_map(|&it| function.uses(it));
        let later: Vec<Use> =
            uses.filter(|&it| function.block_of(function.user(it)) != block).collect();
        let replaced: Vec<Inst> =
            later.iter().map(|&it| function.user(it)).chain(phis.iter().copied()).collect();
        // The users after the loop get lanes for the results, and still need their other operands.
        let operands = later.iter().flat_map(|&it| function.operands(function.user(it)));
        let kept: Vec<Value> = operands.filter(|it| !nexts.contains(it)).copied().collect();
        let Some((saving, gone)) = tree.saving(function, &self.machine, &replaced, &kept) else {
            return false;
        };
        let is_gone = |it: Inst| gone.contains(&it) && function.block_of(it) == block;
        let is_whole = phis.iter().flat_map(|it| function.users(it.value())).all(is_gone)
            && nexts.iter().all(|&it| function.as_inst(it).is_some_and(is_gone))
            && phis.iter().all(|phi| !tree.gathers(phi.value()));
        if saving <= self.threshold
            || !is_whole
            || !matches!(
                tree.bundles[root].kind,
                Kind::Op(_) | Kind::Call(_) | Kind::Alternating(..)
            )
        {
            return false;
        }
        let mut dead: Vec<Inst> = gone.iter().copied().filter(|&it| is_gone(it)).collect();
        dead.sort_unstable();
        let later: Vec<(Inst, usize, Value)> = later
            .iter()
            .map(|&it| (function.user(it), function.operand_index(it), function.used_value(it)))
            .collect();
        let [entry, latch] = [entering, back].map(|it| function.terminator(it.from));
        let start = gather(&mut before(self.editor, entry), &starts);
        let phi = self.editor.insert_phi(block, self.editor.function().ty(start), |_| start);
        let vectors = Vectors::emit(self.editor, &tree, Some((own, phi.value())));
        let next = vectors.get(&mut before(self.editor, latch), root);
        self.editor.set_operand(phi, self.editor.function().slot(back), next);
        for (user, index, value) in later {
            let lane = nexts.iter().position(|&it| it == value).expect("it is a result") as u32;
            let scalar = before(self.editor, latch).extract(next, lane);
            self.editor.set_operand(user, index, scalar);
        }
        self.editor.erase_all(&dead);
        true
    }
}
