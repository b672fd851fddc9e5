//! The expressions of phis. A header phi that gains the same on every way round is an induction
//! variable.

use gyre_conditions::Conditions;
use gyre_ir::{Block, CastOp, Inst, Op, Value};
use gyre_loopinfo::Loop;

use crate::budget;
use crate::{Affine, Expr, NoWrap, Scev};

/// A header phi that is a recurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InductionVariable {
    /// Its loop.
    pub id: Loop,
    /// Its expression.
    pub recurrence: Expr,
    /// What it starts as, from whichever edge.
    pub start: Value,
    /// What it gains each time, which may itself be a recurrence.
    pub step: Expr,
    /// What its increment promises. That is about this phi alone, not about the expression.
    pub no_wrap: NoWrap,
}

impl Scev<'_> {
    pub(crate) fn is_header_phi_around(&self, inst: Inst, block: Block) -> bool {
        let headed = || self.loops.headed_by(self.function.block_of(inst));
        self.function.is_phi(inst) && headed().is_some_and(|id| self.loops.contains(id, block))
    }

    /// What a header phi is on the first iteration, if every entering edge agrees.
    pub fn start_of(&self, phi: Inst) -> Option<Value> {
        let id = self.loops.headed_by(self.function.block_of(phi))?;
        let mut starts =
            self.view(id).entering_edges().map(|edge| self.function.phi_input(phi, edge));
        starts.next().filter(|&first| starts.all(|other| other == first))
    }

    /// The pointer from outside the loop that `pointer` is an offset from, and has its provenance.
    pub fn pointer_base(&mut self, mut pointer: Value, id: Loop) -> Option<Value> {
        while !self.view(id).is_invariant(pointer) {
            let inst = self.function.as_inst(pointer)?;
            pointer = match (self.function.op(inst), self.function.operands(inst)) {
                (Op::GetElementPtr(_) | Op::Cast(CastOp::BitCast), &[base, ..])
                | (Op::Phi, &[base]) => base,
                _ => self.induction_variable(inst)?.start,
            };
        }
        Some(pointer)
    }

    /// `inst` as an induction variable, if it is one.
    pub fn induction_variable(&mut self, inst: Inst) -> Option<InductionVariable> {
        let id = self
            .loops
            .headed_by(self.function.block_of(inst))
            .filter(|_| self.function.is_phi(inst))?;
        let compute = |scev: &mut Self| {
            let back_edge = scev.may_depend_on_path(inst, id).then(|| scev.back_edge(id));
            let nothing = Conditions::default();
            scev.find_induction_variable(
                inst,
                id,
                back_edge.as_ref().map_or(&nothing, |it| &it.conditions),
            )
        };
        self.remember(|cache| &mut cache.induction_variables, inst, compute)?
    }

    /// False if the next value of `phi` is plainly a constant step from it, or plainly no step.
    fn may_depend_on_path(&self, phi: Inst, id: Loop) -> bool {
        let function = self.function;
        self.view(id).back_edges().any(|edge| match function.as_op(function.phi_input(phi, edge)) {
            Some((Op::Load(_) | Op::Call(_), _)) | None => false,
            Some((Op::Binary(_) | Op::GetElementPtr(_), &[base, step])) => {
                base != phi.value() || function.as_int(step).is_none()
            }
            _ => true,
        })
    }

    /// Also finds a phi that counts on every iteration that passes the loop's flag, if this one has.
    pub(crate) fn induction_variable_given(
        &mut self,
        inst: Inst,
        conditions: &Conditions,
    ) -> Option<InductionVariable> {
        self.induction_variable(inst).or_else(|| {
            let id = self
                .loops
                .headed_by(self.function.block_of(inst))
                .filter(|_| self.function.is_phi(inst))?;
            conditions.facts.iter().find(|test| self.tested_phi(test, id).is_some())?;
            let back_edge = self.back_edge(id);
            let (_, running) =
                back_edge.flag.as_ref().filter(|flag| conditions.facts.contains(&flag.0))?;
            self.remember(
                |cache| &mut cache.flag_induction_variables,
                inst,
                |scev| scev.find_induction_variable(inst, id, running),
            )?
        })
    }

    fn find_induction_variable(
        &mut self,
        phi: Inst,
        id: Loop,
        conditions: &Conditions,
    ) -> Option<InductionVariable> {
        let (start, increments) = (self.start_of(phi)?, self.increments(phi, conditions)?);
        let step = self.step_of(&increments[0], phi, conditions)?;
        if !self.is_invariant(step, id) && !self.is_recurrence_of(step, id) {
            return None;
        }
        let mut no_wrap = increments[0].no_wrap;
        for other in &increments[1..] {
            self.step_of(other, phi, conditions).filter(|&it| it == step)?;
            no_wrap &= other.no_wrap;
        }
        if self.as_constant(step).is_some_and(|it| !it.is_negative())
            && no_wrap.contains(NoWrap::UNSIGNED)
        {
            no_wrap |= NoWrap::MIXED;
        }
        let first = self.expr_in(start, self.loops.header(id))?;
        Some(InductionVariable {
            id,
            recurrence: self.recurrence(id, first, step),
            start,
            step,
            no_wrap,
        })
    }

    pub(super) fn build_phi(&mut self, phi: Inst) -> Option<Expr> {
        let (function, block) = (self.function, self.function.block_of(phi));
        if let Some(id) = self.loops.headed_by(block) {
            return self
                .induction_variable(phi)
                .map(|it| it.recurrence)
                .or_else(|| self.trailing_recurrence(phi, id));
        }
        let (&first, others) = function.operands(phi).split_first()?;
        // Pointers with equal addresses are not the same, and a loop's last value gets a name of its own.
        let is_local = |value| {
            function
                .defining_block(value)
                .and_then(|it| self.loops.loop_of(it))
                .is_none_or(|id| self.loops.contains(id, block))
        };
        let may_agree = |&other: &Value| {
            other == first
                || function.ty(first).is_int()
                    && function.as_op(other).map(|it| it.0) == function.as_op(first).map(|it| it.0)
        };
        if others.len() >= budget::PHI_INPUTS || !others.iter().all(may_agree) || !is_local(first) {
            return None;
        }
        let expr = self.expr_in(first, block)?;
        others.iter().all(|&other| self.expr_in(other, block) == Some(expr)).then_some(expr)
    }

    /// A phi that takes another induction variable's value, and starts one step before it.
    fn trailing_recurrence(&mut self, phi: Inst, id: Loop) -> Option<Expr> {
        let (header, edge) = (self.loops.header(id), self.view(id).latch_edge()?);
        self.function.ty(phi.value()).int_width()?;
        if !self.may_depend_on_path(phi, id) {
            return None;
        }
        let conditions = &self.back_edge(id).conditions;
        let next = self.expr_given(self.function.phi_input(phi, edge), header, conditions)?;
        let Affine { start: second, step } = self.as_affine(next, id)?;
        let first = self.expr_in(self.start_of(phi)?, header)?;
        (self.add(first, step) == second).then(|| self.recurrence(id, first, step))
    }
}
