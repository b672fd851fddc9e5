//! Simplifies the instructions whose outcome the induction variables decide.

use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{
    BinaryOp, Block, Constant, Flags, Function, Inst, IntPredicate, Intrinsic, Op, Position, Value,
};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Claim, Effort, ProgramPoint, Scev, checked_arithmetic};

use crate::exits::ExitTest;
use crate::first_iteration::{self, Needed};
use crate::{Change, Log, users};

enum Rewrite {
    Constant(Constant),
    /// Its operand at this index.
    Operand(usize),
    /// The same operands under another operation.
    Op(BinaryOp),
    /// A checked or saturating operation that never overflows.
    Unchecked(BinaryOp, Signedness),
    MoreFlags(Flags),
    Invariant(Recipe, Part),
}

pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop, budget: u32, log: &mut Log) {
    let mut planner = Planner { scev: editor.scev(), canonical, budget, only_counted: None };
    let insts = users::of_phis(&mut planner.scev, canonical);
    let plans: Vec<(Inst, Rewrite)> =
        insts.into_iter().filter_map(|inst| Some((inst, planner.plan(inst)?))).collect();
    let kind = |(inst, rewrite): &(Inst, Rewrite)| match (editor.function().op(*inst), rewrite) {
        (_, Rewrite::MoreFlags(_)) => Change::Flags,
        (Op::ICmp(_), Rewrite::Invariant(..)) => Change::InvariantComparison,
        (Op::ICmp(_), _) => Change::Comparison,
        _ => Change::Arithmetic,
    };
    for change in
        [Change::Comparison, Change::InvariantComparison, Change::Arithmetic, Change::Flags]
    {
        log.done(change, plans.iter().filter(|plan| kind(plan) == change).count());
    }
    // Nothing is erased before the end, since recipes may mention it.
    let replaced: Vec<Value> =
        plans.into_iter().filter_map(|(inst, rewrite)| apply(editor, inst, rewrite)).collect();
    for value in replaced {
        editor.erase_if_dead(value);
    }
}

struct Planner<'a> {
    scev: Scev<'a>,
    canonical: CanonicalLoop,
    budget: u32,
    /// The exiting block that alone has a count, if any, once that has been looked for.
    only_counted: Option<Option<Block>>,
}

impl Planner<'_> {
    fn plan(&mut self, inst: Inst) -> Option<Rewrite> {
        let (function, point) = (self.scev.function, ProgramPoint::At(Position::Before(inst)));
        match (function.op(inst), function.operands(inst)) {
            (Op::ICmp(predicate), &[left, right]) => {
                self.comparison(inst, Claim::values(predicate, left, right), [left, right])
            }
            (Op::Binary(op), &[left, right]) if op.is_division() => {
                self.division(op, [left, right], point)
            }
            (Op::Binary(op), &[left, right]) => {
                self.identity(inst).or_else(|| self.flags(inst, op, [left, right], point))
            }
            (Op::Call(_), &[_, left, right]) => self.intrinsic(inst, [left, right], point),
            (Op::Cast(_) | Op::Select | Op::Phi, _) => self.identity(inst),
            _ => None,
        }
    }

    fn comparison(&mut self, inst: Inst, claim: Claim, operands: [Value; 2]) -> Option<Rewrite> {
        let point = ProgramPoint::At(Position::Before(inst));
        self.scev.expr(operands[0])?;
        if let Some(test) = self.exit_test(inst) {
            // That it never leaves is worth a search. That it always does is rare.
            let stays = if test.stays_if { claim } else { claim.inverse() };
            let outcome = if self.is_only_count(test) {
                None
            } else if self.scev.proves(stays, point) {
                Some(test.stays_if)
            } else {
                self.scev.is_evident(stays.inverse(), point).then_some(!test.stays_if)
            };
            return outcome.map(|outcome| Rewrite::Constant(Constant::bool(outcome)));
        } else if let Some(outcome) = self.scev.decide(claim, point) {
            return Some(Rewrite::Constant(Constant::bool(outcome)));
        }
        let (recipe, part) = first_iteration::plan(
            &mut self.scev,
            self.canonical,
            inst,
            Needed::BothWays,
            self.budget,
        )?;
        Some(Rewrite::Invariant(recipe, part))
    }

    /// The exit of this loop that is all that uses `comparison`.
    fn exit_test(&self, comparison: Inst) -> Option<ExitTest> {
        let (function, view) = (self.scev.function, self.scev.view(self.canonical.id));
        let user = function.users(comparison.value()).next()?;
        let block = function.block_of(user);
        (function.has_one_use(comparison.value()) && user == function.terminator(block))
            .then(|| ExitTest::of(view, block).filter(|_| view.is_exiting(block)))?
    }

    /// Nothing bounds the induction variable of such a test but the test itself, so it cannot be
    /// decided.
    fn is_only_count(&mut self, test: ExitTest) -> bool {
        let only_counted = *self.only_counted.get_or_insert_with(|| {
            let counts = self.scev.counts(self.canonical.id);
            let mut counted = counts.exits.iter().filter(|exit| exit.1.max().is_some());
            counted.next().filter(|_| counted.next().is_none()).map(|exit| exit.0)
        });
        only_counted == Some(self.scev.function.block_of(test.branch))
    }

    fn division(
        &mut self,
        op: BinaryOp,
        [left, right]: [Value; 2],
        point: ProgramPoint,
    ) -> Option<Rewrite> {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        self.scev.expr(left)?;
        if is_signed
            && !(self.scev.is_non_negative(left, point) && self.scev.is_non_negative(right, point))
        {
            return None;
        }
        let is_below = self.scev.proves(Claim::values(IntPredicate::Ult, left, right), point);
        match op {
            BinaryOp::URem | BinaryOp::SRem if is_below => Some(Rewrite::Operand(0)),
            _ if is_below => Some(Rewrite::Constant(Constant::zero(self.scev.function.ty(left)))),
            BinaryOp::SDiv => Some(Rewrite::Op(BinaryOp::UDiv)),
            BinaryOp::SRem => Some(Rewrite::Op(BinaryOp::URem)),
            _ => None,
        }
    }

    fn intrinsic(
        &mut self,
        inst: Inst,
        operands: [Value; 2],
        point: ProgramPoint,
    ) -> Option<Rewrite> {
        let function = self.scev.function;
        let checked = checked_arithmetic(function, inst.value())
            .filter(|_| is_only_taken_apart(function, inst));
        let mut pick = |predicate| {
            let claim = Claim::values(predicate, operands[0], operands[1]);
            [(claim, 1), (Claim { predicate: predicate.swapped(), ..claim }, 2)]
                .into_iter()
                .find(|it| self.scev.proves(it.0, point))
                .map(|it| Rewrite::Operand(it.1))
        };
        let (op, signedness) =
            match function.intrinsic(inst).filter(|_| function.ty(operands[0]).is_int())? {
                Intrinsic::UMin => return pick(IntPredicate::Ule),
                Intrinsic::UMax => return pick(IntPredicate::Uge),
                Intrinsic::SMin => return pick(IntPredicate::Sle),
                Intrinsic::SMax => return pick(IntPredicate::Sge),
                Intrinsic::Abs => {
                    return self
                        .scev
                        .is_non_negative(operands[0], point)
                        .then_some(Rewrite::Operand(1));
                }
                Intrinsic::UAddSat => (BinaryOp::Add, Unsigned),
                Intrinsic::SAddSat => (BinaryOp::Add, Signed),
                Intrinsic::USubSat => (BinaryOp::Sub, Unsigned),
                Intrinsic::SSubSat => (BinaryOp::Sub, Signed),
                _ => checked.map(|it| (it.0, it.1))?,
            };
        self.scev
            .never_wraps(op, signedness, operands, point, Effort::Quick)
            .then_some(Rewrite::Unchecked(op, signedness))
    }

    /// An integer that turns out to be invariant, or to be one of its own operands.
    fn identity(&mut self, inst: Inst) -> Option<Rewrite> {
        let (function, id) = (self.scev.function, self.canonical.id);
        let expr = function.ty(inst.value()).is_int().then(|| self.scev.expr(inst.value()))??;
        if self.scev.is_invariant(expr, id) {
            let before = Position::Before(function.terminator(self.canonical.preheader));
            let mut expander = Expander::new(&mut self.scev, before, self.budget);
            let part = expander.replacement(inst.value(), expr, id).ok()?;
            return Some(Rewrite::Invariant(expander.finish(), part));
        }
        // The operands of a phi or select may be poison where its result is not.
        let operands =
            Some(function.operands(inst)).filter(|_| matches!(function.op(inst), Op::Binary(_)))?;
        operands
            .iter()
            .position(|&operand| self.scev.expr(operand) == Some(expr))
            .map(Rewrite::Operand)
    }

    fn flags(
        &mut self,
        inst: Inst,
        op: BinaryOp,
        operands: [Value; 2],
        point: ProgramPoint,
    ) -> Option<Rewrite> {
        let can_have_flags =
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl);
        let flags = self.scev.function.flags(inst);
        // One flag is enough for widening. A second seldom has a proof, except on a plain counter.
        let has_flag = flags.intersects(Flags::NUW | Flags::NSW);
        if !can_have_flags || has_flag && !self.steps_from_constant(inst) {
            return None;
        }
        let expr = self.scev.expr(inst.value())?;
        self.scev.as_affine(expr, self.canonical.id)?;
        let proven = Signedness::ALL.into_iter().filter(|&signedness| {
            !flags.contains(no_wrap(signedness))
                && self.scev.never_wraps(op, signedness, operands, point, Effort::Minimal)
        });
        proven.map(no_wrap).reduce(Flags::union).map(Rewrite::MoreFlags)
    }

    /// Whether `inst` is the next value of a header phi that starts as a constant.
    fn steps_from_constant(&self, inst: Inst) -> bool {
        let CanonicalLoop { header, entering, back_edge, .. } = self.canonical;
        let function = self.scev.function;
        function.as_inst(function.operands(inst)[0]).is_some_and(|phi| {
            function.is_phi(phi)
                && function.block_of(phi) == header
                && function.phi_input(phi, back_edge) == inst.value()
                && function.as_int(function.phi_input(phi, entering)).is_some()
        })
    }
}

pub(crate) fn no_wrap(signedness: Signedness) -> Flags {
    if signedness == Signed { Flags::NSW } else { Flags::NUW }
}

fn is_only_taken_apart(function: &Function, pair: Inst) -> bool {
    function.users(pair.value()).all(|user| matches!(function.op(user), Op::ExtractValue(_)))
}

/// Returns a value that may be dead now.
fn apply(editor: &mut Editor, inst: Inst, rewrite: Rewrite) -> Option<Value> {
    let replacement = match rewrite {
        Rewrite::Constant(constant) => editor.constant(constant),
        Rewrite::Operand(index) => editor.function().operands(inst)[index],
        Rewrite::Invariant(recipe, part) => editor.expand(&recipe, [&part])[0],
        Rewrite::Unchecked(op, signedness) => {
            return Some(remove_check(editor, inst, op, signedness));
        }
        Rewrite::Op(op) => {
            editor.set_op(inst, Op::Binary(op));
            return None;
        }
        Rewrite::MoreFlags(flags) => {
            editor.set_flags(inst, editor.function().flags(inst) | flags);
            return None;
        }
    };
    editor.replace_all_uses(inst.value(), replacement);
    Some(inst.value())
}

fn remove_check(editor: &mut Editor, call: Inst, op: BinaryOp, signedness: Signedness) -> Value {
    let function = editor.function();
    let (operands, name) =
        ([function.operands(call)[1], function.operands(call)[2]], function.name(call.value()));
    let ty = function.ty(operands[0]);
    let plain = editor
        .insert(Position::Before(call), Op::Binary(op), no_wrap(signedness), ty, &operands)
        .value();
    editor.name_after(plain, name, "");
    if editor.function().ty(call.value()) == ty {
        editor.replace_all_uses(call.value(), plain);
    }
    for member in editor.function().users(call.value()).collect::<Vec<_>>() {
        let Op::ExtractValue(path) = editor.function().op(member) else { continue };
        let is_result = editor.function().module().indices(path) == [0];
        let value = if is_result { plain } else { editor.constant(Constant::bool(false)) };
        editor.replace(member, value);
    }
    if editor.function().is_unused(plain) {
        editor.erase(editor.function().as_inst(plain).expect("it was just inserted"));
    }
    call.value()
}
