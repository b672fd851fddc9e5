//! Makes the wide twins, and lets them take over.

use gyre_edit::{Edit, Editor};
use gyre_ir::Signedness::{self, Signed};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, CastOp, Constant, Flags, Inst, Int, Op, Position, Value};
use gyre_loopinfo::CanonicalLoop;

use super::{Plan, Twin, source};
use crate::simplify::no_wrap;

pub(super) fn apply(editor: &mut Editor, canonical: CanonicalLoop, plan: &Plan) {
    let mut maker = Maker { editor, canonical, plan, made: Map::default(), phis: Vec::new() };
    let twins: Vec<Value> = plan
        .extensions
        .iter()
        .map(|&it| maker.twin(source(maker.editor.function(), it), Signed))
        .collect();
    let mut compared = Vec::new();
    for &(comparison, signedness) in &plan.comparisons {
        compared.push([0, 1].map(|index| {
            maker.twin(maker.editor.function().operands(comparison)[index], signedness)
        }));
    }
    let Maker { phis, made, .. } = maker;
    let mut old: Vec<Value> = Vec::new();
    for (&(comparison, _), operands) in plan.comparisons.iter().zip(compared) {
        old.extend(editor.function().operands(comparison));
        for (index, operand) in operands.into_iter().enumerate() {
            editor.set_operand(comparison, index, operand);
        }
    }
    for (&extension, twin) in plan.extensions.iter().zip(twins) {
        let (ty, at) = (editor.function().ty(extension.value()), Position::Before(extension));
        let value = if ty == plan.wide {
            twin
        } else {
            editor.insert(at, Op::Cast(CastOp::Trunc), Flags::empty(), ty, &[twin]).value()
        };
        editor.replace_all_uses(extension.value(), value);
        old.push(extension.value());
    }
    for phi in phis {
        let (function, signedness) = (editor.function(), plan.twins[&phi].0);
        let at =
            function.insertion_point(function.block_of(phi)).expect("the plan checked for room");
        let (ty, name) = (function.ty(phi.value()), function.name(phi.value()));
        old.extend(function.operands(phi));
        let narrow = editor
            .insert(at, Op::Cast(CastOp::Trunc), no_wrap(signedness), ty, &[made[&phi]])
            .value();
        editor.name_after(narrow, name, "");
        editor.replace(phi, narrow);
        old.push(narrow);
    }
    for value in old {
        editor.erase_if_dead(value);
    }
}

struct Maker<'a, 'm> {
    editor: &'a mut Editor<'m>,
    canonical: CanonicalLoop,
    plan: &'a Plan,
    made: Map<Inst, Value>,
    /// The narrow phis that have twins.
    phis: Vec<Inst>,
}

impl Maker<'_, '_> {
    /// The wide form of `value`. An invariant is extended by `signedness`, and anything else as planned.
    fn twin(&mut self, value: Value, signedness: Signedness) -> Value {
        let planned = self
            .editor
            .function()
            .as_inst(value)
            .and_then(|inst| Some((inst, *self.plan.twins.get(&inst)?)));
        let Some((inst, (signedness, twin))) = planned else {
            return self.extend_invariant(value, signedness);
        };
        self.made.get(&inst).copied().unwrap_or_else(|| {
            let made = self.make(inst, signedness, twin);
            self.editor.name_after(made, self.editor.function().name(value), ".wide");
            self.describe(value, made);
            self.made.insert(inst, made);
            made
        })
    }

    fn extend_invariant(&mut self, value: Value, signedness: Signedness) -> Value {
        let (op, before) = (
            if signedness == Signed { CastOp::SExt } else { CastOp::ZExt },
            self.editor.function().terminator(self.canonical.preheader),
        );
        self.editor.compute(before, Op::Cast(op), Flags::empty(), self.plan.wide, &[value])
    }

    fn make(&mut self, inst: Inst, signedness: Signedness, twin: Twin) -> Value {
        let (function, wide) = (self.editor.function(), self.plan.wide);
        let (op, mut operands) = (function.op(inst), function.operands(inst).to_vec());
        let (op, flags) = match twin {
            Twin::InductionVariable(step) => return self.make_iv(inst, signedness, step),
            Twin::Choice if op == Op::Phi => return self.make_phi(inst, signedness),
            Twin::Choice => (op, Flags::empty()),
            Twin::Binary(op, flags) => (Op::Binary(op), flags),
            Twin::Decrement => (Op::Binary(BinaryOp::Add), Flags::NSW),
        };
        for (index, operand) in operands.iter_mut().enumerate().skip(usize::from(op == Op::Select))
        {
            let is_amount = index == 1 && matches!(twin, Twin::Decrement);
            *operand = self.twin(*operand, if is_amount { Signed } else { signedness });
        }
        // Going round a cycle for the operands may have made this twin already.
        let made = self.made.get(&inst).copied();
        made.unwrap_or_else(|| {
            self.editor.insert(Position::Before(inst), op, flags, wide, &operands).value()
        })
    }

    fn make_phi(&mut self, phi: Inst, signedness: Signedness) -> Value {
        let (block, poison) = (
            self.editor.function().block_of(phi),
            self.editor.constant(Constant::poison(self.plan.wide)),
        );
        let twin = self.editor.insert_phi(block, self.plan.wide, |_| poison);
        self.made.insert(phi, twin.value());
        self.phis.push(phi);
        for index in 0..self.editor.function().operands(phi).len() {
            let input = self.twin(self.editor.function().operands(phi)[index], signedness);
            self.editor.set_operand(twin, index, input);
        }
        twin.value()
    }

    fn make_iv(&mut self, phi: Inst, signedness: Signedness, step: i64) -> Value {
        let start = self.extend_invariant(
            self.editor.function().phi_input(phi, self.canonical.entering),
            signedness,
        );
        let width = self.plan.wide.int_width().expect("it is an integer type");
        let step = self.editor.constant(Constant::int(Int::from_i64(width, step)));
        self.phis.push(phi);
        self.editor.insert_induction_variable(self.canonical.id, start, step)
    }

    /// Debug records move to the twin, whose low bits are the same, since the narrow value may die.
    fn describe(&mut self, narrow: Value, twin: Value) {
        let function = self.editor.function();
        let is_plain = |&site: &_| function.operands(function.user(site)).len() == 1;
        for site in function.debug_uses(narrow).filter(is_plain).collect::<Vec<_>>() {
            self.editor.set_use(site, twin);
        }
    }
}
