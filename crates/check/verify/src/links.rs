//! Recounts what a [`Function`] stores twice: order, use lists and edges.

use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{Block, Edge, Function, Inst, Use, Value};

/// Two parts of a function's storage that disagree. Only a fault in Gyre can cause one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// An instruction's block, neighbours or sequence number do not match its place.
    #[error("{0:?} is not linked into its block in order")]
    Order(Inst),
    /// A use list is not exactly the operands in the body that name the value.
    #[error("the use list of {0:?} does not match its uses in the body")]
    Uses(Value),
    /// An edge is not the same from both of its ends, or one end is not in the body.
    #[error("{0:?} is not recorded alike at both ends")]
    Edge(Edge),
}

/// Checks use lists, edge slots and instruction order against a recount. For tests and
/// `-verify-each`; it allocates, and costs every value that the function has ever had.
pub fn check_links(function: &Function<'_>) -> Result<(), LinkError> {
    // For each value, how many instructions and how many debug records have it as an operand.
    let mut counts = SideTable::<Value, [usize; 2]>::default();
    for block in function.blocks() {
        check_order(function, block)?;
        check_edges(function, block)?;
        for inst in function.insts_and_records(block) {
            for &operand in function.operands(inst) {
                counts[operand][usize::from(function.op(inst).is_debug())] += 1;
            }
        }
    }
    for value in (0..function.value_capacity()).map(Value::from_index) {
        let [real, debug] =
            if function.as_constant(value).is_some() { [0, 0] } else { counts[value] };
        if !is_list_of(function, value, function.uses(value), real, false)
            || !is_list_of(function, value, function.debug_uses(value), debug, true)
        {
            return Err(LinkError::Uses(value));
        }
    }
    Ok(())
}

fn check_order(function: &Function<'_>, block: Block) -> Result<(), LinkError> {
    let mut previous = None;
    for inst in function.insts_and_records(block) {
        let is_in_place = function.defining_block(inst.value()) == Some(block)
            && function.previous_inst(inst) == previous
            && previous.is_none_or(|previous| function.precedes(previous, inst))
            && (function.next_inst(inst).is_some() || function.last_inst(block) == Some(inst));
        if !is_in_place {
            return Err(LinkError::Order(inst));
        }
        previous = Some(inst);
    }
    Ok(())
}

fn check_edges(function: &Function<'_>, block: Block) -> Result<(), LinkError> {
    let arrives = |edge: &Edge| {
        let target = function.target(*edge);
        function.has_block(target)
            && function.edges_into(target).get(function.slot(*edge)) == Some(edge)
    };
    let departs = |slot: usize, edge: Edge| {
        function.has_block(edge.from)
            && function.successors(edge.from).get(edge.index as usize) == Some(&block)
            && function.slot(edge) == slot
    };
    let incoming = function.edges_into(block).iter().copied().enumerate();
    let stray = incoming.filter(|&(slot, edge)| !departs(slot, edge)).map(|it| it.1);
    let mut broken = function.edges_from(block).filter(|edge| !arrives(edge)).chain(stray);
    broken.next().map_or(Ok(()), |edge| Err(LinkError::Edge(edge)))
}

/// Whether `list` ends after `count` entries, which makes them distinct, and each is a live use.
fn is_list_of(
    function: &Function<'_>,
    value: Value,
    mut list: impl Iterator<Item = Use>,
    count: usize,
    is_debug: bool,
) -> bool {
    let is_live = |&site: &Use| {
        let user = function.user(site);
        function.used_value(site) == value
            && function.op(user).is_debug() == is_debug
            && function.defining_block(user.value()).is_some_and(|block| function.has_block(block))
            && (0..function.operands(user).len()).contains(&function.operand_index(site))
    };
    list.by_ref().take(count).filter(is_live).count() == count && list.next().is_none()
}
