//! Counts a short loop by running its test, where that depends on constants alone.

use gyre_fold::Folder;
use gyre_ir::hash::Map;
use gyre_ir::{Block, Constant, Edge, Inst, Int, Op, Value};
use gyre_loopinfo::{Loop, LoopView};
use smallvec::SmallVec;

use crate::{Expr, Scev};

const MOST_ITERATIONS: u64 = 100;
/// How many instructions the test and its phis may be made of.
const MOST_INSTS: usize = 48;

/// The instructions that a test depends on.
struct Slice<'a> {
    view: LoopView<'a>,
    back_edge: Edge,
    /// Each header phi with its first value.
    phis: Vec<(Inst, Constant)>,
    /// The rest, operands first.
    insts: Vec<Inst>,
    visits: usize,
}

impl Scev<'_> {
    pub(super) fn simulate(&mut self, id: Loop, block: Block) -> Option<Expr> {
        let (function, view) = (self.function, self.view(id));
        let terminator =
            Some(function.terminator(block)).filter(|&it| function.op(it) == Op::Branch)?;
        let condition = function.operands(terminator)[0];
        let mut slice = Slice {
            view,
            back_edge: view.latch_edge()?,
            phis: Vec::new(),
            insts: Vec::new(),
            visits: 0,
        };
        self.add_to_slice(&mut slice, condition)?;
        let mut next = 0;
        while let Some(&(phi, _)) = slice.phis.get(next) {
            let input = function.phi_input(phi, slice.back_edge);
            self.add_to_slice(&mut slice, input)?;
            next += 1;
        }
        let count = slice.run(block, condition)?;
        Some(self.constant(Int::new(32, count)))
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
        (slice.visits <= MOST_INSTS
            && function.is_removable(inst)
            && !slice.view.is_invariant(value))
        .then_some(())?;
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

impl Slice<'_> {
    fn run(&self, block: Block, condition: Value) -> Option<u64> {
        let (function, folder) = (self.view.function, Folder::for_function(self.view.function));
        let mut state: Map<Value, Constant> =
            self.phis.iter().map(|(phi, start)| (phi.value(), start.clone())).collect();
        let get = |state: &Map<Value, Constant>, value| {
            state.get(&value).or(function.as_constant(value)).cloned()
        };
        for iteration in 0..MOST_ITERATIONS {
            for &inst in &self.insts {
                let operands: Option<SmallVec<[Constant; 3]>> =
                    function.operands(inst).iter().map(|&it| get(&state, it)).collect();
                let fold = |operands: SmallVec<[Constant; 3]>| {
                    let operands: SmallVec<[&Constant; 3]> = operands.iter().collect();
                    folder.fold(
                        function.op(inst),
                        function.flags(inst),
                        function.ty(inst.value()),
                        &operands,
                    )
                };
                // What cannot be folded matters only if the test or the next iteration needs it.
                match operands.filter(|all| !all.iter().any(Constant::is_undefined)).and_then(fold)
                {
                    Some(result) => state.insert(inst.value(), result),
                    None => state.remove(&inst.value()),
                };
            }
            let taken = usize::from(get(&state, condition)?.as_int()?.is_zero());
            if !self.view.contains(function.successors(block)[taken]) {
                return Some(iteration);
            }
            let next = |phi: &(Inst, Constant)| {
                Some((phi.0.value(), get(&state, function.phi_input(phi.0, self.back_edge))?))
            };
            state = self.phis.iter().map(next).collect::<Option<_>>()?;
        }
        None
    }
}
