//! Keeps variables and lines true when blocks go and instructions merge.

use gyre_cleanup::{Assignment, mark_unknown};
use gyre_edit::{Edit, Reshape};
use gyre_ir::hash::Set;
use gyre_ir::{
    Block, DebugKind, DebugLocation, Edge, Function, Inst, MdNode, Op, Position, Use, Value,
};

use crate::values::translate;

/// No more records than this are made for one bypassed block, since a chain of blocks would copy
/// them again at each link. Past that, its variables become unknown.
const MOST_COPIES: usize = 128;

/// The debug records of a block that is going.
#[derive(Default)]
pub(crate) struct Records {
    assignments: Vec<Assignment>,
    /// The records that give a variable an address, which may stand anywhere.
    declarations: Vec<Inst>,
    /// Where records of later blocks name its values.
    later_uses: Vec<Use>,
    /// The successors that already say that its variables are unknown.
    marked: Set<Block>,
    copies: usize,
}

impl Records {
    pub(crate) fn of(function: &Function, block: Block) -> Self {
        let mut records = Self::default();
        for inst in function.insts_and_records(block) {
            let Op::Debug(id) = function.op(inst) else {
                let sites = function.debug_uses(inst.value());
                records.later_uses.extend(sites.filter(|&site| function.use_block(site) != block));
                continue;
            };
            let is_local = |&operand: &Value| function.defining_block(operand) == Some(block);
            match function.record(id).kind {
                DebugKind::Value | DebugKind::Assign => {
                    records.assignments.extend(Assignment::of(function, inst))
                }
                DebugKind::Label => {}
                _ if function.operands(inst).iter().any(is_local) => {}
                _ => records.declarations.push(inst),
            }
        }
        records
    }

    /// Says at the end of `head` that the variables are unknown: the block no longer has a path of
    /// its own on which to set them.
    pub(crate) fn fold_into(mut self, edit: &mut Reshape, head: Block) {
        let end = edit.function().terminator(head);
        self.move_declarations(edit, end);
        for assignment in &self.assignments {
            assignment.repeat(edit, Position::Before(end), |_, _| None);
        }
    }

    /// Keeps variables right on the path along `edge`, which is about to lead to `target` instead.
    pub(crate) fn carry(&mut self, edit: &mut Reshape, edge: Edge, target: Block) {
        let function = edit.function();
        let branch = function.terminator(edge.from);
        let is_only_way_in = function.edges_into(function.target(edge)).len() == 1;
        let is_only_way_out = function.op(branch) == Op::Jump;
        let leads_alone = is_only_way_in && function.edges_into(target).len() == 1;
        // The block's phis will no longer dominate what follows it.
        for site in std::mem::take(&mut self.later_uses) {
            let input = translate(edit.function(), edit.function().used_value(site), edge);
            if is_only_way_in { edit.set_use(site, input) } else { edit.end_debug_use(site) }
        }
        self.move_declarations(edit, branch);
        if self.assignments.is_empty() {
            return;
        }
        self.copies += self.assignments.len();
        let place = match edit.function().insertion_point(target) {
            _ if self.copies > MOST_COPIES => None,
            start if leads_alone => start,
            _ => is_only_way_out.then_some(Position::Before(branch)),
        };
        if let Some(mut at) = place {
            for assignment in &self.assignments {
                let along_edge =
                    |function: &Function, value| Some(translate(function, value, edge));
                at = Position::After(assignment.repeat(edit, at, along_edge));
            }
        } else if self.marked.insert(target) {
            mark_unknown(edit, &self.assignments, target);
        }
    }

    fn move_declarations(&mut self, edit: &mut Reshape, before: Inst) {
        for declaration in std::mem::take(&mut self.declarations) {
            if !edit.function().operands(declaration).contains(&before.value()) {
                edit.move_inst(declaration, Position::Before(before));
            }
        }
    }
}

/// Leaves `kept` with no line unless `twin` has the same. It keeps its scope, which a call needs.
pub(crate) fn merge_locations(edit: &mut Reshape, kept: Inst, twin: Inst) {
    let function = edit.function();
    let (own, other) = (function.location(kept), function.location(twin));
    if own == other {
        return;
    }
    let Some(old) = own.or(other).and_then(|it| function.debug_location(it)) else { return };
    let lineless =
        DebugLocation { inlined_at: old.inlined_at, ..DebugLocation::in_scope(old.scope) };
    let node = edit.add_node(|_| MdNode::Location(lineless));
    edit.set_location(kept, Some(node));
}
