//! Finds the narrow values that can have wide twins.

use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Position, Type, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Claim, ProgramPoint, Scev, Term};

use super::{Plan, Twin, source};
use crate::simplify::no_wrap;
use crate::users;

/// How many instructions may be tried for one extension.
const MOST_STEPS: u32 = 64;

pub(super) fn plan(scev: &mut Scev, canonical: CanonicalLoop) -> Option<Plan> {
    let (function, natives) = (scev.function, scev.function.module().layout()?.native_widths());
    let widest = natives.iter().max().copied();
    let is_narrow =
        |phi: Inst| function.ty(phi.value()).int_width().is_some_and(|it| Some(it) < widest);
    let users =
        function.phis(canonical.header).any(is_narrow).then(|| users::of_phis(scev, canonical))?;
    let native_width = |inst: Inst| {
        let is_extension = matches!(function.op(inst), Op::Cast(CastOp::SExt | CastOp::ZExt));
        function
            .ty(inst.value())
            .int_width()
            .filter(|width| is_extension && natives.contains(width))
    };
    let wide = users.iter().filter_map(|&inst| native_width(inst)).max()?;
    let mut planner =
        Planner { scev, canonical, wide, twins: Map::default(), added: Vec::new(), steps: 0 };
    let extensions: Vec<Inst> = users
        .iter()
        .copied()
        .filter(|&it| native_width(it).is_some() && planner.takes_extension(it))
        .collect();
    let comparisons = users
        .iter()
        .filter(|_| !extensions.is_empty())
        .filter_map(|&it| Some((it, planner.takes_comparison(it)?)))
        .collect();
    (!extensions.is_empty()).then(|| Plan {
        wide: Type::int(wide),
        twins: planner.twins,
        extensions,
        comparisons,
    })
}

struct Planner<'s, 'a> {
    scev: &'s mut Scev<'a>,
    canonical: CanonicalLoop,
    wide: u32,
    twins: Map<Inst, (Signedness, Twin)>,
    /// The keys of `twins`, oldest first, so that a failed attempt can be undone.
    added: Vec<Inst>,
    steps: u32,
}

impl Planner<'_, '_> {
    fn takes_extension(&mut self, extension: Inst) -> bool {
        let (function, value) = (self.scev.function, source(self.scev.function, extension));
        let own = if function.op(extension) == Op::Cast(CastOp::SExt) { Signed } else { Unsigned };
        let is_non_negative = |scev: &mut Scev| {
            function.flags(extension).contains(Flags::NNEG)
                || scev.is_non_negative(value, ProgramPoint::At(Position::Before(extension)))
        };
        function.ty(value) != Type::I1
            && (self.attempt(value, own)
                || is_non_negative(self.scev) && self.attempt(value, own.other()))
    }

    /// Comparing twins lets the narrow arithmetic die. It must bring in no further phi.
    fn takes_comparison(&mut self, inst: Inst) -> Option<Signedness> {
        let function = self.scev.function;
        let (Op::ICmp(predicate), &[left, right]) = (function.op(inst), function.operands(inst))
        else {
            return None;
        };
        let known = self.added.len();
        function.ty(left).int_width().filter(|&width| width < self.wide)?;
        // A sign extension keeps both orders, and a zero extension the unsigned one.
        let mut signednesses = [Signed, Unsigned]
            .into_iter()
            .filter(|&it| it == Signed || predicate.signedness() != Some(Signed));
        signednesses.find(|&signedness| {
            let is_taken = self.attempt(left, signedness)
                && self.attempt(right, signedness)
                && !self.added[known..].iter().any(|&it| function.is_phi(it));
            self.undo_unless(is_taken, known)
        })
    }

    fn attempt(&mut self, value: Value, signedness: Signedness) -> bool {
        self.steps = 0;
        self.can_extend(value, signedness)
    }

    fn undo_unless(&mut self, succeeded: bool, known: usize) -> bool {
        if !succeeded {
            for inst in self.added.drain(known..) {
                self.twins.remove(&inst);
            }
        }
        succeeded
    }

    /// A cycle is assumed to work out, and all that rested on that is undone if it does not.
    fn can_extend(&mut self, value: Value, signedness: Signedness) -> bool {
        let function = self.scev.function;
        let Some(inst) = function
            .as_inst(value)
            .filter(|_| !self.scev.view(self.canonical.id).is_invariant(value))
        else {
            return true;
        };
        if let Some(twin) = self.twins.get(&inst) {
            return twin.0 == signedness;
        }
        self.steps += 1;
        let Some((twin, inputs)) =
            (self.steps < MOST_STEPS).then(|| self.twin_of(inst, signedness)).flatten()
        else {
            return false;
        };
        let known = self.added.len();
        self.add(inst, signedness, twin);
        let succeeded = inputs.iter().all(|&input| self.can_extend(input, signedness));
        self.undo_unless(succeeded, known)
            || self
                .no_wrap_step(inst, signedness)
                .map(|step| self.add(inst, signedness, Twin::InductionVariable(step)))
                .is_some()
    }

    fn add(&mut self, inst: Inst, signedness: Signedness, twin: Twin) {
        self.twins.insert(inst, (signedness, twin));
        self.added.push(inst);
    }

    fn twin_of(&mut self, inst: Inst, signedness: Signedness) -> Option<(Twin, Vec<Value>)> {
        let (function, block) = (self.scev.function, self.scev.function.block_of(inst));
        let (flags, operands) = (function.flags(inst), function.operands(inst));
        // A wide operation on narrow numbers does not wrap in the signed sense either.
        let wide_flags = no_wrap(signedness) | Flags::NSW;
        let twin = match (function.op(inst), operands) {
            (Op::Phi, _)
                if function.insertion_point(block).is_some()
                    && self.scev.loops.loop_of(block) == Some(self.canonical.id) =>
            {
                Twin::Choice
            }
            (Op::Select, [_, arms @ ..]) => return Some((Twin::Choice, arms.to_vec())),
            (Op::Binary(BinaryOp::Or), _) if flags.contains(Flags::DISJOINT) => {
                Twin::Binary(BinaryOp::Add, wide_flags)
            }
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), _)
                if flags.contains(no_wrap(signedness)) =>
            {
                Twin::Binary(op, wide_flags)
            }
            (Op::Binary(BinaryOp::Shl), &[_, amount])
                if flags.contains(no_wrap(signedness))
                    && function.as_int(amount).is_some_and(|it| !it.is_negative()) =>
            {
                Twin::Binary(BinaryOp::Shl, wide_flags)
            }
            (Op::Binary(BinaryOp::Add), &[value, amount]) if signedness == Unsigned => {
                let taken = function.as_int(amount).filter(|it| it.is_negative())?.neg();
                let taken = Term::Expr(self.scev.constant(taken));
                let claim =
                    Claim { predicate: IntPredicate::Uge, left: Term::Value(value), right: taken };
                self.scev
                    .proves(claim, ProgramPoint::At(Position::Before(inst)))
                    .then_some(Twin::Decrement)?
            }
            _ => return None,
        };
        Some((twin, operands.to_vec()))
    }

    fn no_wrap_step(&mut self, inst: Inst, signedness: Signedness) -> Option<i64> {
        let iv = self.scev.induction_variable(inst).filter(|iv| iv.id == self.canonical.id)?;
        let step = self.scev.as_constant(iv.step)?.to_i64()?;
        self.scev.is_no_wrap(iv.recurrence, signedness).then_some(step)
    }
}
