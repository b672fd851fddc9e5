//! Inlining through an `invoke`: whatever would unwind out of the callee goes to the caller's handler.
//!
//! ```text
//!   a call that may unwind   =>   an invoke, to the caller's pad
//!   a landingpad             =>   also has the clauses of the caller's
//!   a resume                 =>   a jump to what follows the caller's landingpad
//! ```

use gyre_cost::needs_invoke;
use gyre_edit::{Edit, Imported, Reshape};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Edge, Inst, Op, Use, Value};
use smallvec::SmallVec;

/// The code after a `landingpad`, in a block of its own, which a jump can lead to.
#[derive(Clone)]
struct Continuation {
    block: Block,
    /// For each phi of the block, the phi of the pad or the `landingpad` that it stands for.
    origins: Map<Inst, Inst>,
}

/// The continuations that one round has made, by the block of their pad.
#[derive(Default)]
pub(crate) struct Pads(Map<Block, Continuation>);

/// Where an inlined `invoke` used to unwind.
pub(crate) struct Handler {
    pad: Block,
    /// What the `invoke` brought to each phi of the pad.
    inputs: Map<Inst, Value>,
    continuation: Option<Continuation>,
}

impl Pads {
    /// Makes an `invoke` a `call`, and returns its handler. `resumes` says whether the callee may.
    pub(crate) fn detach(
        &mut self,
        reshape: &mut Reshape,
        call: Inst,
        resumes: bool,
    ) -> Option<Handler> {
        let function = reshape.function();
        let Op::Invoke(_) = function.op(call) else { return None };
        let pad = function.successors(function.block_of(call))[1];
        let continuation =
            resumes.then(|| self.0.entry(pad).or_insert_with(|| split_pad(reshape, pad)).clone());
        let (function, block) = (reshape.function(), reshape.function().block_of(call));
        let input = |phi| (phi, function.phi_input(phi, Edge::new(block, 1)));
        let inputs = function.phis(pad).map(input).collect();
        reshape.invoke_to_call(block);
        Some(Handler { pad, inputs, continuation })
    }
}

fn split_pad(reshape: &mut Reshape, pad: Block) -> Continuation {
    let function = reshape.function();
    let landing = function.first_non_phi(pad);
    let merged: SmallVec<[Inst; 8]> = function.phis(pad).chain([landing]).collect();
    let block = reshape.split_block(function.next_inst(landing).expect("a block ends"), ".body");
    let mut origins = Map::default();
    for origin in merged {
        let (function, value) = (reshape.function(), origin.value());
        let sites: SmallVec<[Use; 8]> =
            function.uses(value).chain(function.debug_uses(value)).collect();
        let phi = reshape.insert_phi(block, function.ty(value), |_| value);
        for site in sites {
            reshape.set_use(site, phi.value());
        }
        origins.insert(phi, origin);
    }
    Continuation { block, origins }
}

impl Handler {
    /// Leads every way of unwinding out of the copied body here.
    pub(crate) fn attach(&self, reshape: &mut Reshape, imported: &Imported) {
        let outer = reshape.function().first_non_phi(self.pad);
        // Splitting a block costs what follows the call, so the last call goes first.
        for &(_, inst) in imported.insts.iter().rev() {
            let function = reshape.function();
            match function.op(inst) {
                _ if !function.has_inst(inst) => {}
                Op::LandingPad { .. } => add_clauses(reshape, inst, outer),
                Op::Resume => self.forward(reshape, inst),
                _ if needs_invoke(function, inst) => {
                    reshape.call_to_invoke(inst, self.pad, |_, phi| self.inputs[&phi]);
                }
                _ => {}
            }
        }
    }

    fn forward(&self, reshape: &mut Reshape, resume: Inst) {
        let Continuation { block, origins } =
            self.continuation.as_ref().expect("the callee resumes");
        let (from, exception) =
            (reshape.function().block_of(resume), reshape.function().operands(resume)[0]);
        reshape.terminate(from, Op::Jump, &[]);
        reshape.add_edge(from, *block, |_, phi| {
            *self.inputs.get(&origins[&phi]).unwrap_or(&exception)
        });
    }
}

fn add_clauses(reshape: &mut Reshape, inner: Inst, outer: Inst) {
    for clause in SmallVec::<[Value; 4]>::from_slice(reshape.function().operands(outer)) {
        if !reshape.function().operands(inner).contains(&clause) {
            reshape.push_operand(inner, clause);
        }
    }
    if let op @ Op::LandingPad { cleanup: true } = reshape.function().op(outer) {
        reshape.set_op(inner, op);
    }
}
