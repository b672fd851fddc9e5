//! Seeds from the terms of a long sum, product or extremum.

use gyre_edit::{Edit, Editor};
use gyre_ir::{BinaryOp, Flags, Function, Inst, Intrinsic, Op, Value};
use gyre_loop_vectorize::lanewise::classify;
use gyre_loop_vectorize::machine::{Amount, price};
use gyre_loop_vectorize::{Combine, Writer};
use gyre_target::Operation;

use crate::Vectorizer;
use crate::emit::{Vectors, before};
use crate::place::Place;
use crate::tree::{BundleId, Grower, Kind, Tree, arguments};

const FEWEST_TERMS: usize = 4;
const MOST_TERMS: usize = 256;

/// The operation of `inst`, if its operands may be regrouped.
fn combine(function: &Function, inst: Inst) -> Option<Combine> {
    use {BinaryOp::*, Intrinsic::*};
    let ty = function.ty(inst.value());
    match function.op(inst) {
        Op::Binary(op @ (Add | Mul | And | Or | Xor)) if ty.int_width()? >= 8 => {
            Some(Combine::Binary(op))
        }
        Op::Binary(op @ (FAdd | FMul)) if function.flags(inst).contains(Flags::REASSOC) => {
            Some(Combine::Binary(op)).filter(|it| it.identity(ty, Flags::empty()).is_some())
        }
        Op::Call(_) if ty.is_int() => function
            .intrinsic(inst)
            .filter(|it| matches!(it, SMin | SMax | UMin | UMax))
            .map(Combine::Extremum),
        _ => None,
    }
}

/// The instruction of `value`, if it is a step of the same reduction as its one user `user`.
fn link(function: &Function, value: Value, user: Inst) -> Option<Inst> {
    let inst = function.as_inst(value).filter(|&it| function.op(it) == function.op(user))?;
    let is_inner =
        function.has_one_use(value) && function.block_of(inst) == function.block_of(user);
    (is_inner
        && combine(function, inst).is_some()
        && combine(function, inst) == combine(function, user))
    .then_some(inst)
}

/// Whether `inst` is the last step of a reduction with at least three terms.
pub(crate) fn is_root(function: &Function, inst: Inst) -> bool {
    combine(function, inst).is_some()
        && arguments(function, inst).iter().any(|&it| link(function, it, inst).is_some())
        && function
            .users(inst.value())
            .next()
            .is_some_and(|user| link(function, inst.value(), user).is_none())
}

/// The steps of the reduction that `root` ends, and its terms, with like ones together.
fn steps_and_terms(function: &Function, root: Inst) -> (Vec<Inst>, Vec<Value>) {
    let (mut steps, mut terms, mut next) = (vec![root], Vec::new(), 0);
    while let Some(&step) = steps.get(next) {
        for &operand in arguments(function, step) {
            match link(function, operand, step).filter(|_| steps.len() < MOST_TERMS) {
                Some(inner) => steps.push(inner),
                None => terms.push(operand),
            }
        }
        next += 1;
    }
    if terms.len() >= FEWEST_TERMS {
        terms.sort_by_cached_key(|&it| (shape(function, it), first_load_offset(function, it), it));
    }
    (steps, terms)
}

fn shape(function: &Function, term: Value) -> Option<&'static str> {
    function.as_op(term).map(|it| it.0.keyword())
}

/// Where the first load is that `term` is computed from.
pub(crate) fn first_load_offset(function: &Function, term: Value) -> Option<i64> {
    fn search(function: &Function, value: Value, depth: u32) -> Option<i64> {
        let inst = function.as_inst(value).filter(|&it| !function.is_phi(it))?;
        if let Op::Load(_) = function.op(inst) {
            return Place::of(function, inst).map(|it| it.offset);
        }
        let depth = depth.checked_sub(1)?;
        arguments(function, inst).iter().take(3).find_map(|&it| search(function, it, depth))
    }
    search(function, term, 3)
}

impl Vectorizer<'_, '_> {
    pub(crate) fn vectorize_reduction(&mut self, root: Inst) -> bool {
        let function = self.editor.function();
        let Some(combine) = function.has_inst(root).then(|| combine(function, root)).flatten()
        else {
            return false;
        };
        let (steps, terms) = steps_and_terms(function, root);
        let most = self.machine.register_bits() / self.machine.bits(function.ty(root.value()));
        let widest = terms.len().min((most as usize).max(FEWEST_TERMS));
        let widths = (FEWEST_TERMS.ilog2()..=widest.ilog2()).rev().map(|it| 1 << it);
        widths.into_iter().any(|width| self.try_reduction(combine, &steps, &terms, width))
    }

    fn try_reduction(
        &mut self,
        combine: Combine,
        steps: &[Inst],
        terms: &[Value],
        width: usize,
    ) -> bool {
        let (function, root) = (self.editor.function(), steps[0]);
        let block = function.block_of(root);
        let mut grower =
            Grower { function, aliases: self.aliases, block, stores: &[], tree: Tree::default() };
        let (mut bundles, mut rest) = (Vec::new(), Vec::new());
        for alike in terms.chunk_by(|&a, &b| shape(function, a) == shape(function, b)) {
            let pieces = alike.chunks_exact(width);
            rest.extend(pieces.remainder());
            bundles.extend(pieces.map(|it| grower.grow(it.into())));
        }
        let tree = grower.tree;
        if bundles.iter().all(|&it| matches!(tree.bundles[it].kind, Kind::Gather)) {
            return false;
        }
        let Some((saving, _)) = tree.saving(function, &self.machine, steps, &rest) else {
            return false;
        };
        let saving = saving + self.reduction_saving(combine, root, bundles.len(), width);
        if saving <= self.threshold {
            return false;
        }
        let flags =
            steps.iter().fold(Flags::FAST - Flags::POISONING, |all, &it| all & function.flags(it));
        let vectors = Vectors::emit(self.editor, &tree, None);
        let total =
            reduce(&mut before(self.editor, root), (combine, flags), &vectors, &bundles, &rest);
        self.editor.replace_all_uses(root.value(), total);
        self.editor.erase_if_dead(root.value());
        true
    }

    /// What it saves to combine `count` vectors, and then their lanes, instead of as many scalars.
    fn reduction_saving(&self, combine: Combine, root: Inst, count: usize, width: usize) -> i64 {
        let (machine, count, lanes) = (&self.machine, count as u32, width as u32);
        let bits = machine.bits(self.editor.function().ty(root.value()));
        let price = match combine {
            Combine::Binary(op) => Some(price(Op::Binary(op), Amount::Varying)),
            Combine::Extremum(intrinsic) => classify(intrinsic),
        };
        let [scalar, vector] =
            [1, lanes].map(|it| price.map_or(0, |price| machine.pay(price, bits, it)));
        let across = lanes.ilog2() * (vector + machine.cost(Operation::Shuffle, 32, 2)) + 1;
        i64::from((count * lanes - 1) * scalar) - i64::from((count - 1) * vector + across)
    }
}

fn reduce(
    w: &mut Writer<Editor>,
    (combine, flags): (Combine, Flags),
    vectors: &Vectors,
    bundles: &[BundleId],
    rest: &[Value],
) -> Value {
    let parts: Vec<Value> = bundles.iter().map(|&it| vectors.get(w, it)).collect();
    let total = w.reduce(combine, flags, &parts);
    rest.iter().fold(total, |total, &term| w.combine(combine, flags, total, term))
}
