//! Gives the copies in an unrolled loop running totals of their own, so that none waits for another.
//!
//! ```text
//!   t = phi [start, t2]              t = phi [start, t1];  u = phi [0, t2]
//!   t1 = t - a               =>      t1 = t - a
//!   t2 = t1 - b                      t2 = u - b
//!   exit: t2                         exit: t1 + t2
//! ```

use gyre_edit::{Edit, Editor};
use gyre_ir::{BinaryOp, Constant, Flags, Function, Inst, Int, Op, Position, Type, Use, Value};
use gyre_loopinfo::{Loop, LoopView};

/// More totals than this would only take registers.
const MOST_TOTALS: usize = 4;

struct Reduction {
    phi: Inst,
    op: BinaryOp,
    /// Where each step takes in the total so far, in order.
    steps: Vec<Use>,
    /// The phis that take the final total out of the loop.
    results: Vec<Inst>,
}

pub(crate) fn split_all(editor: &mut Editor, id: Loop) {
    let view = editor.view(id);
    let phis = view.function.phis(view.header());
    let found: Vec<_> = phis.filter_map(|phi| Reduction::find(view, phi)).collect();
    for reduction in found {
        reduction.split(editor, id);
    }
}

/// The operation that joins two totals which `op` has kept. Each part already carries its sign.
fn joiner(op: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    match op {
        Sub => Some(Add),
        FSub => Some(FAdd),
        Add | Mul | And | Or | Xor | FAdd | FMul => Some(op),
        _ => None,
    }
}

/// The value that `joiner` leaves any other unchanged with.
fn identity(function: &Function, joiner: BinaryOp, ty: Type) -> Option<Constant> {
    let (module, scalar) = (function.module(), function.types().scalar(ty));
    let folder = gyre_fold::Folder::new(module);
    let fold = |op, operand: Constant| folder.fold(op, Flags::empty(), scalar, &[&operand]);
    let lane = match joiner {
        BinaryOp::FAdd => fold(Op::FNeg, Constant::zero(scalar))?,
        BinaryOp::FMul => fold(Op::Cast(gyre_ir::CastOp::UiToFp), Constant::bool(true))?,
        BinaryOp::Mul => Constant::int(Int::one(scalar.int_width()?)),
        BinaryOp::And => Constant::int(Int::all_ones(scalar.int_width()?)),
        _ => Constant::zero(scalar),
    };
    Some(gyre_fold::splat(ty, lane))
}

impl Reduction {
    /// Follows `phi` round the loop, through steps whose results nothing else sees.
    fn find(view: LoopView, phi: Inst) -> Option<Self> {
        let function = view.function;
        let last = function.phi_input(phi, view.latch_edge()?);
        let (mut total, mut steps, mut kind) = (phi.value(), Vec::new(), None);
        while total != last {
            let site = function.uses(total).next().filter(|_| function.has_one_use(total))?;
            let step = function.user(site);
            let Op::Binary(op) = function.op(step) else { return None };
            let is_step = *kind.get_or_insert(op) == op
                && (op.is_commutative() || function.operand_index(site) == 0)
                && (!op.is_float() || function.flags(step).contains(Flags::REASSOC))
                && view.forest.loop_of(function.block_of(step)) == Some(view.id);
            is_step.then(|| steps.push(site))?;
            total = step.value();
        }
        let results: Vec<Inst> = function.users(last).filter(|&user| user != phi).collect();
        let is_result = |&user: &Inst| {
            function.is_phi(user)
                && function.operands(user).len() == 1
                && !view.contains(function.block_of(user))
                && function.insertion_point(function.block_of(user)).is_some()
        };
        (steps.len() > 1 && results.iter().all(is_result)).then_some(Self {
            phi,
            op: kind?,
            steps,
            results,
        })
    }

    fn split(self, editor: &mut Editor, id: Loop) -> Option<()> {
        let (function, view) = (editor.function(), editor.view(id));
        let (header, ty) = (view.header(), function.ty(self.phi.value()));
        let joiner = joiner(self.op)?;
        let insts: Vec<Inst> = self.steps.iter().map(|&site| function.user(site)).collect();
        let slots: Vec<usize> = view.back_edges().map(|edge| function.slot(edge)).collect();
        let identity = identity(function, joiner, ty)?;
        let identity = editor.constant(identity);
        let mut phis = vec![self.phi];
        forget_variable(editor, self.phi);
        for _ in 1..insts.len().min(MOST_TOTALS) {
            let phi = editor.insert_phi(header, ty, |_| identity);
            editor.set_name(phi.value(), "total");
            phis.push(phi);
        }
        let mut totals: Vec<Value> = phis.iter().map(|phi| phi.value()).collect();
        for (index, (&site, &inst)) in self.steps.iter().zip(&insts).enumerate() {
            let total = std::mem::replace(&mut totals[index % phis.len()], inst.value());
            editor.set_use(site, total);
            // A part may overflow where the whole did not.
            editor.set_flags(inst, editor.function().flags(inst) & HARMLESS);
            forget_variable(editor, inst);
        }
        for (&phi, &total) in phis.iter().zip(&totals) {
            for &slot in slots.iter() {
                editor.set_operand(phi, slot, total);
            }
        }
        let flags = insts.iter().fold(HARMLESS, |flags, &it| flags & editor.function().flags(it));
        for &result in self.results.iter() {
            join(editor, result, joiner, flags, &totals);
        }
        Some(())
    }
}

/// The flags that cannot make a value poison.
const HARMLESS: Flags = Flags::REASSOC.union(Flags::NSZ).union(Flags::ARCP).union(Flags::CONTRACT);

/// Replaces the phi `result` by the combination of `totals`.
fn join(editor: &mut Editor, result: Inst, joiner: BinaryOp, flags: Flags, totals: &[Value]) {
    let (block, ty) = (editor.function().block_of(result), editor.function().ty(result.value()));
    let parts: Vec<Value> =
        totals.iter().map(|&it| editor.insert_phi(block, ty, |_| it).value()).collect();
    let mut at = editor.function().insertion_point(block).expect("`find` has checked this");
    let whole = parts.into_iter().reduce(|left, right| {
        let inst = editor.insert(at, Op::Binary(joiner), flags, ty, &[left, right]);
        at = Position::After(inst);
        inst.value()
    });
    editor.replace(result, whole.expect("there are at least two totals"));
}

/// Tells debug records that `inst`, now only a part of the total, is no longer their variable.
fn forget_variable(editor: &mut Editor, inst: Inst) {
    let records: Vec<Use> = editor.function().debug_uses(inst.value()).collect();
    for site in records {
        editor.end_debug_use(site);
    }
}
