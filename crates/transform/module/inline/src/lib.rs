//! `inline` and `always-inline`: replace a call by the body of its callee.
//!
//! ```text
//!   head:  a                      head:  a;  the callee's entry block
//!          r = call f(x)    =>           its other blocks, with x for the parameter
//!          b                      tail:  r = phi of what each `ret` gave;  b
//! ```
//!
//! Functions come callees first, so a callee has been simplified, and has had its own calls
//! inlined, before anything copies it. A round decides every call and inlines them in one edit. The
//! next round takes the calls that came in with those bodies.

mod apply;
mod calls;
mod compatible;
mod decision;
mod estimate;
mod features;
mod scopes;
mod slots;
mod temperature;
mod unwind;

use std::mem;

use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::{Function, Inst, Position};
use gyre_options::options;
use gyre_pass::{CallGraphPass, Callees, Context, Statistic, Verdict};

use apply::Inliner;
use compatible::AttributeCache;
use decision::{CallContext, Candidate, Judge};
use temperature::Temperatures;

static INLINED: Statistic = Statistic { pass: "inline", description: "Calls inlined" };

/// How deeply calls that come in with a body are inlined in turn.
const MOST_ROUNDS: usize = 5;

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Inline in "Inlining" {
        /// What a callee may cost, where a simple instruction costs 5. Unless this is set, the level decides.
        pub threshold: Option<u32> = None => flag("inline-threshold"),
        /// Whether the threshold is that of `-O3`.
        pub is_aggressive: bool = false,
        /// Inline only the calls that are `alwaysinline`.
        pub is_mandatory_only: bool = false => parameter("only-mandatory"),
    }
}

impl CallGraphPass for Inline {
    fn name(&self) -> &'static str {
        if self.is_mandatory_only { "always-inline" } else { "inline" }
    }

    fn run<'m>(&self, editor: &mut Editor<'m>, callees: &Callees<'m>, context: &mut Context) {
        let (mut candidates, insts) = first_candidates(editor);
        let Some(first) = candidates.first() else { return };
        raise_slots_above(editor, first.call);
        let mut judge = Judge::new(self, editor.function(), insts, callees, context);
        for _ in 0..MOST_ROUNDS {
            if candidates.is_empty() {
                break;
            }
            let temperatures = Temperatures::of(editor, &candidates);
            let sites = candidates.iter().map(|&it| CallContext::of(editor, &temperatures, it));
            let sites: Vec<CallContext> = sites.flatten().collect();
            judge.count_calls(editor.function(), &sites);
            candidates = editor.reshape(Scope::Function, |reshape| {
                round(Inliner::new(reshape), &mut judge, &sites, context)
            });
        }
    }
}

/// Moves the fixed slots that follow `call` to the start, since splitting their block would make them dynamic.
fn raise_slots_above(editor: &mut Editor, call: Inst) {
    let (function, entry) = (editor.function(), editor.function().entry());
    let rest = function.insts(entry).skip_while(|&it| it != call);
    let slots: Vec<Inst> = rest.filter(|&it| function.fixed_slot_size(it).is_some()).collect();
    for slot in slots.into_iter().rev() {
        editor.move_inst(slot, Position::Start(entry));
    }
}

/// The calls of earlier functions, and how many instructions there are.
fn first_candidates(editor: &Editor) -> (Vec<Candidate>, usize) {
    let (function, mut candidates, mut insts) = (editor.function(), Vec::new(), 0);
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        insts += 1;
        if may_be_inlined(function, inst) {
            candidates.push(Candidate { call: inst, is_imported: false });
        }
    }
    (candidates, insts)
}

/// Whether `inst` calls a function that has a body in this module.
#[inline]
fn may_be_inlined(function: &Function, inst: Inst) -> bool {
    function.op(inst).call_site().is_some()
        && function
            .as_global(function.operands(inst)[0])
            .is_some_and(|callee| function.module().global(callee).is_definition)
}

/// Returns the calls for the next round.
fn round<'m>(
    mut inliner: Inliner<'_, '_, 'm>,
    judge: &mut Judge<'_, 'm>,
    sites: &[CallContext],
    context: &mut Context,
) -> Vec<Candidate> {
    let (mut splitting, mut cache) = (Vec::new(), mem::take(context.buffers::<AttributeCache>()));
    for site in sites {
        let (function, call, pass) = (inliner.function(), site.call, judge.pass());
        match judge.decide(function, site, &mut cache) {
            Ok((callee, reason)) => {
                context.decided_call(pass, function, call, Verdict::Done, &reason);
                context.count(&INLINED, 1);
                // The next callee must suit this one too, even if that is not copied until later.
                inliner.merge_signature(&callee, &mut cache);
                // The result of a straight callee may be a constant that the next call can use.
                if apply::is_straight(inliner.function(), call, &callee) {
                    inliner.inline(call, &callee);
                } else {
                    splitting.push((call, callee));
                }
            }
            Err(None) => {}
            Err(Some(why)) => context.decided_call(pass, function, call, Verdict::Refused, &why),
        }
    }
    *context.buffers() = cache;
    // Splitting a block costs what follows the call, so the last call goes first.
    for (call, callee) in splitting.into_iter().rev() {
        inliner.inline(call, &callee);
    }
    inliner.finish()
}
