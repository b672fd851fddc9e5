//! Replaces one call by a copy of its callee.

use gyre_edit::{Edit, ImportPlan, Imported, Reshape};
use gyre_ir::{Block, Constant, Function, Inst, Op, Type, Value};
use gyre_pass::Callee;
use smallvec::SmallVec;

use crate::calls::{self, OuterCall};
use crate::compatible::{AttributeCache, merged_signature};
use crate::decision::Candidate;
use crate::slots::Frame;
use crate::unwind::Pads;
use crate::{may_be_inlined, scopes};

/// Inlines calls into one function, within one edit.
pub(crate) struct Inliner<'a, 'e, 'm> {
    reshape: &'a mut Reshape<'e, 'm>,
    pads: Pads,
    /// The calls that came in, and are worth deciding again.
    next: Vec<Candidate>,
}

/// Whether the callee's instructions can simply take the place of the call.
pub(crate) fn is_straight(caller: &Function, call: Inst, callee: &Callee) -> bool {
    let summary = &callee.summary;
    summary.is_straight
        && !(summary.deoptimizes || summary.has_must_tail_call)
        && !(summary.has_unwinding_call && matches!(caller.op(call), Op::Invoke(_)))
}

impl<'a, 'e, 'm> Inliner<'a, 'e, 'm> {
    pub(crate) fn new(reshape: &'a mut Reshape<'e, 'm>) -> Self {
        Self { reshape, pads: Pads::default(), next: Vec::new() }
    }

    pub(crate) fn function(&self) -> &Function<'m> {
        self.reshape.function()
    }

    pub(crate) fn finish(self) -> Vec<Candidate> {
        self.next
    }

    /// Gives the caller the personality, collector and attributes that the callee's code needs.
    pub(crate) fn merge_signature(&mut self, callee: &Callee, cache: &mut AttributeCache) {
        if let Some(signature) = merged_signature(self.function(), callee, cache) {
            self.reshape.set_signature(signature);
        }
    }

    /// The signature must have been merged.
    pub(crate) fn inline(&mut self, call: Inst, callee: &Callee<'m>) {
        let (reshape, summary) = (&mut *self.reshape, &callee.summary);
        let is_straight = is_straight(reshape.function(), call, callee);
        let outer = OuterCall::of(reshape.function(), call);
        let handler = self.pads.detach(reshape, call, summary.resumes);
        let tail = (!is_straight).then(|| reshape.cut_after(call, ".rest"));
        let mut arguments = SmallVec::<[Value; 8]>::from_slice(outer.arguments(reshape.function()));
        let mut frame = Frame::open(reshape, call, callee, &mut arguments);
        let scopes = scopes::declare(reshape, call, callee, &arguments);
        let start = frame.start;
        let mut imported = reshape.import_body(ImportPlan {
            source: &callee.body,
            blocks: &callee.blocks,
            is_reducible: callee.summary.is_reducible,
            // Records cost nothing, so they could otherwise double at each level of calls.
            has_records: summary.records <= 256 + 32 * summary.insts,
            arguments: &arguments,
            call,
        });
        scopes::declare_inherited(reshape, start, &imported);
        scopes.annotate(reshape, callee, &imported);
        frame.take_slots(reshape, callee, &imported);
        outer.adapt_calls(reshape, &mut imported, frame.has_copies());
        match tail {
            Some(tail) => join_returns(reshape, &outer, &frame, &imported, tail),
            None => {
                frame.close(reshape, call);
                replace_call(reshape, call, imported.returns[0].1);
            }
        }
        if let Some(handler) = handler {
            handler.attach(reshape, &imported);
        }
        self.note_calls(callee, &imported);
    }

    /// A call that the callee could not inline may fare better here, with other arguments. One
    /// that leads back up a cycle is left, or the cycle would be unrolled.
    fn note_calls(&mut self, callee: &Callee, imported: &Imported) {
        let (function, body) = (self.reshape.function(), &callee.body);
        for &(original, call) in &imported.insts {
            if !function.has_inst(call) || !may_be_inlined(function, call) {
                continue;
            }
            let target = body.as_global(body.operands(original)[0]);
            if target.is_none_or(|id| body.follows(id)) {
                self.next.push(Candidate { call, is_imported: true });
            }
        }
    }
}

fn replace_call(reshape: &mut Reshape, call: Inst, result: Option<Value>) {
    match result {
        Some(result) => reshape.replace(call, result),
        None => reshape.erase_all(&[call]),
    }
}

/// Leads each return of the callee to `tail`, but for those that must stay returns.
fn join_returns(
    reshape: &mut Reshape,
    outer: &OuterCall,
    frame: &Frame,
    imported: &Imported,
    tail: Block,
) {
    let (call, location) = (outer.inst, reshape.function().location(outer.inst));
    // The call stands between the copy's first instructions and their terminator.
    reshape.move_inst(call, gyre_ir::Position::Start(tail));
    let mut results = SmallVec::<[Value; 4]>::new();
    for &(block, result) in &imported.returns {
        if calls::return_directly(reshape, block) {
            continue;
        }
        let jump = reshape.terminate(block, Op::Jump, &[]);
        reshape.set_location(jump, location);
        reshape.add_edge(block, tail, |_, _| unreachable!("the tail has no phis yet"));
        frame.close(reshape, jump);
        results.extend(result);
    }
    let ty = reshape.function().ty(call.value());
    let result = match results[..] {
        _ if ty == Type::VOID => None,
        [] => Some(reshape.constant(Constant::poison(ty))),
        [first, ..] if results.iter().all(|&it| it == first) => Some(first),
        _ => {
            let mut inputs = results.into_iter();
            let phi = reshape.insert_phi(tail, ty, |_| inputs.next().expect("one for each edge"));
            reshape.name_after(phi.value(), reshape.function().name(call.value()), "");
            Some(phi.value())
        }
    };
    replace_call(reshape, call, result);
}
