//! Which calls hardly ever run.

use gyre_edit::{BranchWeights, Edit, Editor};
use gyre_ir::entity::SideTable;
use gyre_ir::{Block, Edge, Function, Op};

use crate::decision::Candidate;

/// An edge is cold if it is taken less than once in this many times.
const COLD_RATIO: u64 = 50;

/// How often a block runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Temperature {
    /// Never.
    #[default]
    Unreachable,
    /// Only on the way to `unreachable`, as the report of a failure does.
    Fatal,
    /// Only after an exception or an unlikely branch.
    Cold,
    Usual,
}

pub(crate) struct Temperatures(SideTable<Block, Temperature>);

impl Temperatures {
    pub(crate) fn of(editor: &Editor, candidates: &[Candidate]) -> Self {
        let (function, mut table) = (editor.function(), SideTable::default());
        table.reset(function.block_capacity());
        table[function.entry()] = Temperature::Usual;
        let is_in_entry =
            |it: &Candidate| function.defining_block(it.call.value()) == Some(function.entry());
        if candidates.iter().all(is_in_entry) {
            return Self(table);
        }
        for &block in &*editor.dominators().reverse_postorder(function) {
            let is_usual = table[block] == Temperature::Usual;
            let weights = BranchWeights::of(function, block).filter(|_| is_usual);
            for edge in function.edges_from(block) {
                let target = &mut table[function.target(edge)];
                if is_usual && !is_cold(function, edge, weights.as_ref()) {
                    *target = Temperature::Usual;
                } else if *target == Temperature::Unreachable {
                    *target = Temperature::Cold;
                }
            }
        }
        Self(table)
    }

    pub(crate) fn get(&self, function: &Function, block: Block) -> Temperature {
        let end = match function.op(function.terminator(block)) {
            Op::Invoke(_) => function.successors(block)[0],
            _ => block,
        };
        match self.0[block] {
            Temperature::Unreachable => Temperature::Unreachable,
            _ if function.op(function.terminator(end)) == Op::Unreachable => Temperature::Fatal,
            other => other,
        }
    }
}

fn is_cold(function: &Function, edge: Edge, profile: Option<&BranchWeights>) -> bool {
    let is_unwinding =
        edge.index == 1 && matches!(function.op(function.terminator(edge.from)), Op::Invoke(_));
    // A loop is left at last, however rarely, so only a two-way choice that was marked counts.
    let is_unlikely = |it: &BranchWeights| {
        it.is_expected
            && it.weights.len() == 2
            && it.weights[edge.index as usize] * COLD_RATIO < it.weights.iter().sum()
    };
    is_unwinding || profile.is_some_and(is_unlikely)
}
