//! Tries out full unrolling without building it, to see how much would fold.
//!
//! A walk forward finds the constants and the branches taken in each iteration. A walk backward
//! then pays for only those instructions that an effect or a value after the loop needs.

use gyre_cost::{Cost, is_real_call, size};
use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::hash::{Map, Set, roomy_map};
use gyre_ir::{Block, Edge, Function, Inst, Value};
use gyre_loop_copy::{CopyableLoop, Exits};
use smallvec::SmallVec;

/// How many iterations show whether the rest are worth trying.
const SAMPLE: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// The size of the unrolled code.
    pub(crate) size: Cost,
    /// The size of all that the loop runs as it is.
    pub(crate) executed: Cost,
}

/// What is known of one iteration.
struct Iteration {
    /// The instructions that may run, in order, but for branches that fold.
    insts: Vec<Inst>,
    /// What some of them simplify to.
    values: Map<Value, Value>,
    /// The edges that may be taken.
    edges: Set<Edge>,
}

impl Iteration {
    fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

/// Whether `count` iterations come to an estimate that `is_enough`.
///
/// Gives up on a loop with a loop or a call in it, since what those cost when they run is unknown,
/// and on one whose first iterations are far from enough if they are typical.
pub(crate) fn is_small_enough(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    exits: &Exits,
    count: u64,
    is_enough: impl Fn(Estimate) -> bool,
) -> bool {
    unrolled(editor, copyable, exits, count, &is_enough).is_some_and(is_enough)
}

fn unrolled(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    exits: &Exits,
    count: u64,
    is_enough: impl Fn(Estimate) -> bool,
) -> Option<Estimate> {
    let blocks = Some(editor.view(copyable.id)).filter(|it| it.is_innermost())?.ordered_blocks();
    let (mut iterations, mut executed) = (Vec::<Iteration>::new(), Cost::FREE);
    for number in 0..count {
        let mut iteration = begin(editor, copyable, iterations.last());
        for &block in &blocks {
            let entered =
                editor.function().edges_into(block).iter().any(|it| iteration.edges.contains(it));
            if block == copyable.header || entered {
                executed +=
                    run(editor, copyable, &mut iteration, block, exits.edge_on(number, block))?;
            }
        }
        let goes_on = editor.view(copyable.id).back_edges().any(|it| iteration.edges.contains(&it));
        iterations.push(iteration);
        if !goes_on {
            break;
        } else if number + 1 == SAMPLE && count > SAMPLE {
            // Give up only if the result is too large even with later iterations half as large.
            let size = needed_size(editor, copyable, &iterations);
            let [size, executed] =
                [size, executed].map(|it| Cost(it.times(count).0 / (2 * SAMPLE as u32)));
            if !is_enough(Estimate { size, executed }) {
                return None;
            }
        }
    }
    Some(Estimate { size: needed_size(editor, copyable, &iterations), executed })
}

/// Gives the header's phis the constants and invariants that come from the iteration before.
fn begin(editor: &Editor, copyable: &CopyableLoop, previous: Option<&Iteration>) -> Iteration {
    let (function, view) = (editor.function(), editor.view(copyable.id));
    let input = |phi| match previous {
        Some(previous) => previous.value(function.phi_input(phi, copyable.back_edge)),
        None => function.phi_input(phi, copyable.entering),
    };
    let values = function.phis(copyable.header).map(|phi| (phi.value(), input(phi)));
    let mut known = roomy_map();
    known.extend(values.filter(|it| view.is_invariant(it.1)));
    Iteration {
        values: known,
        insts: Vec::with_capacity(previous.map_or(0, |it| it.insts.len())),
        edges: Set::default(),
    }
}

/// Adds one block to `iteration`, and returns its size.
fn run(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    iteration: &mut Iteration,
    block: Block,
    known: Option<Edge>,
) -> Option<Cost> {
    let insts: SmallVec<[Inst; 32]> = editor.function().insts(block).collect();
    let mut executed = Cost::FREE;
    for inst in insts {
        let function = editor.function();
        if is_real_call(function, inst) {
            return None;
        }
        executed += size(function, inst);
        let operands: SmallVec<[Value; 4]> =
            function.operands(inst).iter().map(|&it| iteration.value(it)).collect();
        if function.op(inst).is_terminator() {
            let known = known.or_else(|| function.edge_for(block, *operands.first()?));
            iteration.edges.extend(
                function.edges_from(block).filter(|&it| known.is_none_or(|known| known == it)),
            );
            if known.is_some() || function.successors(block).len() == 1 {
                continue;
            }
        } else if function.is_phi(inst) {
            let only = only_input(function, iteration, inst).filter(|_| block != copyable.header);
            iteration.values.extend(only.map(|value| (inst.value(), value)));
        } else if function.is_removable(inst)
            && let Some(simplified) = Simplifier::mid_edit(function).with_operands(inst, &operands)
        {
            iteration.values.insert(inst.value(), editor.materialize(simplified));
        }
        iteration.insts.push(inst);
    }
    Some(executed)
}

fn only_input(function: &Function, iteration: &Iteration, phi: Inst) -> Option<Value> {
    let taken = function.phi_inputs(phi).filter(|it| iteration.edges.contains(&it.0));
    let mut inputs = taken.map(|it| iteration.value(it.1));
    inputs.next().filter(|&first| inputs.all(|other| other == first))
}

fn needed_size(editor: &Editor, copyable: &CopyableLoop, iterations: &[Iteration]) -> Cost {
    let (function, view) = (editor.function(), editor.view(copyable.id));
    let (mut total, mut carried) = (Cost::FREE, Set::<Value>::default());
    for iteration in iterations.iter().rev() {
        let mut needed = std::mem::take(&mut carried);
        for edge in view.exit_edges().filter(|edge| iteration.edges.contains(edge)) {
            needed.extend(
                function.phis(function.target(edge)).map(|phi| function.phi_input(phi, edge)),
            );
        }
        for &inst in iteration.insts.iter().rev() {
            if function.is_removable(inst) && !needed.contains(&inst.value()) {
                continue;
            } else if let Some(&simpler) = iteration.values.get(&inst.value()) {
                needed.insert(simpler);
            } else if function.is_phi(inst) && function.block_of(inst) == copyable.header {
                carried.insert(function.phi_input(inst, copyable.back_edge));
            } else {
                total += size(function, inst);
                needed.extend(function.operands(inst));
            }
        }
    }
    total
}
