//! A nest as its transforms see it: accesses, and the loops that can be given new counters.

use gyre_conditions::Comparison;
use gyre_dependence::{Access, Nest};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Effects, Function, Inst, Op, Type, Value};
use gyre_loopinfo::{CanonicalLoop, Loop, LoopView};
use gyre_scev::{Expr, Node, Scev};

use crate::refusal::Refusal;

const MOST_INSTS: usize = 400;

/// A loop whose body is plain accesses, arithmetic, branches and other such loops.
pub(crate) struct Model {
    pub(crate) nest: Nest,
    /// The loop and those in it, each before those that it holds.
    pub(crate) loops: Vec<Loop>,
    /// In reverse postorder, without hints such as `llvm.assume`.
    pub(crate) insts: Vec<Inst>,
}

impl Model {
    pub(crate) fn of(scev: &mut Scev, root: Loop) -> Result<Self, Refusal> {
        let (function, view) = (scev.function, scev.view(root));
        if view.insts().nth(MOST_INSTS).is_some() {
            return Err(Refusal::TooLarge(MOST_INSTS));
        }
        let blocks = view.ordered_blocks();
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        let insts: Vec<Inst> = insts.filter(|&it| !function.is_hint(it)).collect();
        match insts.iter().find(|&&it| !is_plain(function, it)) {
            Some(&inst) if function.op(inst) == Op::Switch => return Err(Refusal::Tangled),
            Some(&inst) => return Err(Refusal::Opaque(inst)),
            None => {}
        }
        let loops: Vec<Loop> = blocks.iter().filter_map(|&it| scev.loops.headed_by(it)).collect();
        if !loops.iter().all(|&id| exit_of(scev.view(id)).is_some()) {
            return Err(Refusal::EarlyExit);
        }
        let mut seen = Set::default();
        for &block in &blocks {
            seen.insert(block);
            let closes_cycle =
                |&to: &Block| seen.contains(&to) && !scev.loops.is_back_edge(block, to);
            if function.successors(block).iter().any(closes_cycle) {
                return Err(Refusal::Tangled);
            }
        }
        let nest = Nest::new(scev, root).map_err(|it| Refusal::Opaque(it.0))?;
        Ok(Self { nest, loops, insts })
    }

    pub(crate) fn root(&self) -> Loop {
        self.loops[0]
    }

    pub(crate) fn access(&self, inst: Inst) -> Option<&Access> {
        self.nest.accesses.iter().find(|it| it.inst == inst)
    }
}

fn is_plain(function: &Function, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Load(access) | Op::Store(access) => access.is_simple(),
        Op::Phi | Op::Jump | Op::Branch => true,
        Op::Call(_) => {
            Effects::TRAP.contains(function.effects(inst))
                && function.ty(inst.value()) != Type::TOKEN
        }
        Op::Binary(_) => true,
        _ => function.effects(inst).is_empty(),
    }
}

/// The only way out of a canonical loop, if it is at the latch.
pub(crate) fn exit_of(view: LoopView) -> Option<Edge> {
    let (latch, mut exits) = (view.canonical()?.latch, view.exit_edges());
    exits.next().filter(|it| it.from == latch && exits.next().is_none())
}

/// A phi that gains the same on each iteration.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) phi: Inst,
    pub(crate) start: Value,
    pub(crate) step: Expr,
}

impl Counter {
    /// A header phi of a loop, if its step does not change in the nest of `root`.
    pub(crate) fn of(scev: &mut Scev, root: Loop, of: CanonicalLoop, phi: Inst) -> Option<Self> {
        let expr = scev.expr(phi.value())?;
        let step = scev.as_affine(expr, of.id)?.step;
        let start = scev.function.phi_input(phi, of.entering);
        (scev.is_invariant(step, root) && scev.width(step) <= 64).then_some(Self {
            phi,
            start,
            step,
        })
    }
}

/// A counted loop whose iterations share nothing but counters and memory.
#[derive(Clone)]
pub(crate) struct Dimension {
    pub(crate) canonical: CanonicalLoop,
    pub(crate) exit: Edge,
    /// In reverse postorder.
    pub(crate) blocks: Vec<Block>,
    /// The number of its last iteration, in 64 bits. It is the same throughout the nest.
    pub(crate) last: Expr,
    pub(crate) counters: Vec<Counter>,
    /// The values that differ between its iterations, and the stores of or to those.
    varying: Set<Value>,
}

impl Dimension {
    pub(crate) fn of(scev: &mut Scev, model: &Model, id: Loop) -> Result<Self, Refusal> {
        let (function, view, root) = (scev.function, scev.view(id), model.root());
        let (canonical, exit) = view.canonical().zip(exit_of(view)).ok_or(Refusal::EarlyExit)?;
        let counters =
            function.phis(canonical.header).map(|it| Counter::of(scev, root, canonical, it));
        let counters: Vec<Counter> = counters.collect::<Option<_>>().ok_or(Refusal::Carried)?;
        if function
            .phis(function.target(exit))
            .any(|phi| !view.is_invariant(function.phi_input(phi, exit)))
        {
            return Err(Refusal::UsedAfter);
        }
        let last = scev
            .counts(id)
            .total
            .exact()
            .filter(|&it| scev.width(it) <= 64)
            .ok_or(Refusal::Uncounted)?;
        if !scev.is_invariant(last, root) {
            return Err(Refusal::Divergent);
        }
        let last = scev.resize(last, 64, gyre_ir::Signedness::Unsigned);
        let varying = varying_in(view, &counters);
        Ok(Self { canonical, exit, blocks: view.ordered_blocks(), last, counters, varying })
    }

    pub(crate) fn id(&self) -> Loop {
        self.canonical.id
    }

    pub(crate) fn varies(&self, value: Value) -> bool {
        self.varying.contains(&value)
    }

    /// Checks that its iterations can run in lockstep, as far as control and addresses go.
    pub(crate) fn check_lockstep(&self, scev: &mut Scev, model: &Model) -> Result<(), Refusal> {
        let function = scev.function;
        for &block in self.blocks.iter().filter(|&&it| it != self.canonical.latch) {
            if self.varies(function.terminator(block).value()) && !self.is_taken_alike(scev, block)
            {
                return Err(Refusal::Divergent);
            }
        }
        let view = scev.view(self.id());
        for access in
            model.nest.accesses.iter().filter(|it| view.contains(function.block_of(it.inst)))
        {
            if self.varies(access.pointer) && access.address.is_none() {
                return Err(Refusal::Irregular(access.inst));
            } else if access.is_write && !self.varies(access.pointer) {
                return Err(Refusal::SameAddress(access.inst));
            }
        }
        // Behind a loop that never ends, later iterations would do what they never did.
        if scev.is_finite(self.id()) { Ok(()) } else { Err(Refusal::Endless) }
    }

    /// Whether a branch on varying values still goes the same way on each of this loop's iterations,
    /// as one does that compares the two ends of a row.
    fn is_taken_alike(&self, scev: &mut Scev, block: Block) -> bool {
        let function = scev.function;
        let latch_of = scev.loops.loop_of(block).filter(|&it| scev.view(it).latch() == Some(block));
        let decider = match latch_of {
            Some(inner) => scev.counts(inner).total.exact(),
            None => Comparison::of(function, function.operands(function.terminator(block))[0])
                .filter(|it| it.predicate.signedness().is_none())
                .and_then(|it| scev.expr_in(it.left, block).zip(scev.expr_in(it.right, block)))
                .map(|(left, right)| scev.sub(left, right)),
        };
        let varies = &mut |node: &Node| match *node {
            Node::Unknown(value) => self.varies(value),
            Node::Recurrence { id, .. } => id == self.id(),
            _ => false,
        };
        decider.is_some_and(|it| !scev.any_node(it, varies))
    }
}

/// All in the loop that is computed from its counters.
fn varying_in(view: LoopView, counters: &[Counter]) -> Set<Value> {
    let mut pending: Vec<Value> = counters.iter().map(|it| it.phi.value()).collect();
    let mut varying: Set<Value> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        let users = view.function.users(value).map(Inst::value);
        pending.extend(users.filter(|&it| !view.is_invariant(it) && varying.insert(it)));
    }
    varying
}
