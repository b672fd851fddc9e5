//! Counts a short loop by running its test, where that depends on constants alone.

use gyre_fold::Folder;
use gyre_ir::hash::Map;
use gyre_ir::{Block, Constant, Edge, Inst, Int, Op, Value};
use gyre_loopinfo::{Loop, LoopView};
use smallvec::SmallVec;

use crate::budget;
use crate::{Expr, Scev};

/// The instructions that one value depends on.
struct Slice<'a> {
    view: LoopView<'a>,
    root: Value,
    back_edge: Edge,
    /// Each header phi with its first value.
    phis: Vec<(Inst, Constant)>,
    /// The rest, operands first.
    insts: Vec<Inst>,
    visits: usize,
}

impl<'a> Scev<'a> {
    /// The iteration on which the branch of `block` leaves the loop.
    pub(super) fn simulate(&mut self, id: Loop, block: Block) -> Option<Expr> {
        let (function, view) = (self.function, self.view(id));
        let terminator =
            Some(function.terminator(block)).filter(|&it| function.op(it) == Op::Branch)?;
        let leaves = |outcome: &Int| {
            !view.contains(function.successors(block)[usize::from(outcome.is_zero())])
        };
        let count = self
            .slice(id, function.operands(terminator)[0])?
            .values()
            .position(|it| leaves(&it))?;
        Some(self.constant(Int::new(32, count as u64)))
    }

    /// What an integer is on one iteration.
    pub(super) fn simulate_value(
        &mut self,
        id: Loop,
        value: Value,
        iteration: Expr,
    ) -> Option<Expr> {
        let iteration = self
            .as_constant(iteration)?
            .to_u64()
            .filter(|&it| it < budget::SIMULATED_ITERATIONS as u64)?;
        let result = self.slice(id, value)?.values().nth(iteration as usize)?;
        Some(self.constant(result))
    }

    fn slice(&self, id: Loop, root: Value) -> Option<Slice<'a>> {
        let view = self.view(id);
        let mut slice = Slice {
            view,
            root,
            back_edge: view.latch_edge()?,
            phis: Vec::new(),
            insts: Vec::new(),
            visits: 0,
        };
        self.add_to_slice(&mut slice, root)?;
        let mut next = 0;
        while let Some(&(phi, _)) = slice.phis.get(next) {
            let input = self.function.phi_input(phi, slice.back_edge);
            self.add_to_slice(&mut slice, input)?;
            next += 1;
        }
        Some(slice)
    }

    fn add_to_slice(&self, slice: &mut Slice, value: Value) -> Option<()> {
        let function = self.function;
        let Some(inst) = function.as_inst(value) else {
            return function.as_constant(value).map(drop);
        };
        if slice.insts.contains(&inst) || slice.phis.iter().any(|phi| phi.0 == inst) {
            return Some(());
        }
        slice.visits += 1;
        if slice.visits > budget::SIMULATED_INSTS
            || !function.is_removable(inst)
            || slice.view.is_invariant(value)
        {
            return None;
        }
        if function.is_phi(inst) {
            let start =
                self.start_of(inst).filter(|_| function.block_of(inst) == slice.view.header())?;
            slice.phis.push((inst, function.as_constant(start)?.clone()));
        } else {
            function
                .operands(inst)
                .iter()
                .try_for_each(|&operand| self.add_to_slice(slice, operand))?;
            slice.insts.push(inst);
        }
        Some(())
    }
}

type State = Map<Value, Constant>;

impl Slice<'_> {
    /// The root's value on each iteration, for as long as it is a known integer.
    fn values(&self) -> impl Iterator<Item = Int> {
        let first = self.phis.iter().map(|(phi, start)| (phi.value(), start.clone())).collect();
        let states = std::iter::successors(Some(self.complete(first)), |state| {
            let input =
                |phi: Inst| self.get(state, self.view.function.phi_input(phi, self.back_edge));
            let next =
                self.phis.iter().filter_map(|&(phi, _)| Some((phi.value(), input(phi)?.clone())));
            Some(self.complete(next.collect()))
        });
        states
            .take(budget::SIMULATED_ITERATIONS)
            .map_while(|state| self.get(&state, self.root)?.as_int().cloned())
    }

    fn get<'s>(&'s self, state: &'s State, value: Value) -> Option<&'s Constant> {
        state.get(&value).or(self.view.function.as_constant(value)).filter(|it| !it.is_undefined())
    }

    /// Adds whatever follows from the phis.
    fn complete(&self, mut state: State) -> State {
        let function = self.view.function;
        for &inst in &self.insts {
            let operands: Option<SmallVec<[_; 3]>> =
                function.operands(inst).iter().map(|&it| self.get(&state, it)).collect();
            let result = operands.and_then(|it| Folder::evaluate(function, inst, &it));
            state.extend(result.map(|result| (inst.value(), result)));
        }
        state
    }
}
