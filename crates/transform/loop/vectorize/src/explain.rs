//! Turns a refusal into a remark: the most telling cause, what it blames, and what would help.
//!
//! Nothing here runs unless remarks are wanted, and nothing changes what a pass may later ask.

use std::fmt;

use gyre_alias::Aliases;
use gyre_edit::{Edit, Editor};
use gyre_ir::{ConstantKind, Function, Inst, Intrinsic, Value};
use gyre_loopinfo::LoopView;
use gyre_pass::{Context, Culprit, Site};
use gyre_scev::{Cache, Scev};

use crate::body::MOST_INSTS;
use crate::machine::Machine;
use crate::plan::{self, Request, root};
use crate::refusal::{Burden, Estimate, Refusal};

/// How many instructions behind a carried value are searched for a line.
const MOST_STEPS: usize = 8;

/// A refusal, with a target feature under which the loop would be vectorized.
struct Remark<'t> {
    refusal: Refusal,
    feature: Option<&'t str>,
}

impl AsRef<str> for Remark<'_> {
    fn as_ref(&self) -> &str {
        self.refusal.as_ref()
    }
}

impl fmt::Display for Remark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.refusal)?;
        let Some(name) = self.feature else { return Ok(()) };
        write!(
            f,
            "; compile for {name}, with -m{name} for clang or -Ctarget-feature=+{name} for rustc"
        )
    }
}

/// Reports why a loop stays scalar. It has a `request` if it got as far as planning.
pub(crate) fn refuse(
    editor: &Editor,
    site: Site,
    refusal: Refusal,
    request: Option<Request>,
    context: &mut Context,
) {
    if context.remarks.is_none() {
        return;
    }
    let view = editor.view(site.id);
    let refusal = sharpened(view, refusal);
    let feature = request
        .filter(|_| matches!(refusal, Refusal::Unprofitable(_)))
        .and_then(|request| helpful_feature(editor, request));
    let site = Site { culprit: culprit(view, refusal), ..site };
    context.refused(crate::NAME, site, &Remark { refusal, feature });
}

/// Tells apart the causes that are all one to the planner.
fn sharpened(view: LoopView, refusal: Refusal) -> Refusal {
    let function = view.function;
    // A call of one of the program's functions matters more than what prepares for it.
    let real_call = || {
        let is_real = |&it: &Inst| function.as_call(it).is_some_and(|it| it.intrinsic().is_none());
        let calls = view.insts().take(MOST_INSTS).filter(is_real);
        calls.min_by_key(|&it| matches!(of_call(function, it), Refusal::Assembly(_)))
    };
    match refusal {
        Refusal::Call(call) => of_call(function, real_call().unwrap_or(call)),
        Refusal::Unsupported(..) | Refusal::Ordered(_) => {
            real_call().map_or(refusal, |call| of_call(function, call))
        }
        Refusal::MayOverlap(pair @ [first, second])
            if object(function, first) == object(function, second) =>
        {
            Refusal::MayCollide(pair)
        }
        Refusal::Unprofitable(estimate @ Estimate { burden: Some((Burden::Gaps, _)), .. }) => {
            Refusal::Gaps(estimate)
        }
        _ => refusal,
    }
}

fn of_call(function: &Function, call: Inst) -> Refusal {
    use Intrinsic::{MemCpy, MemMove, MemSet};
    let callee = function.operands(call)[0];
    let Some(global) = function.as_global(callee) else {
        return match function.as_constant(callee).map(|it| &it.kind) {
            Some(ConstantKind::InlineAsm(_)) => Refusal::Assembly(call),
            _ => Refusal::IndirectCall(call),
        };
    };
    match (function.intrinsic(call), function.module().global(global).name().as_bytes()) {
        (Some(MemCpy | MemMove | MemSet), _) => Refusal::BlockCopy(call),
        _ if function.is_lifetime_marker(call) => Refusal::LocalInMemory(call),
        (_, Some(b"sqrt" | b"sqrtf")) => Refusal::SetsErrno(call),
        _ => Refusal::Call(call),
    }
}

/// The first feature of the target under which planning succeeds.
fn helpful_feature<'r>(editor: &Editor, request: Request<'r>) -> Option<&'r str> {
    let (function, target) = (editor.function(), request.machine.target);
    // Asking the editor's scalar evolution would change what it remembers.
    let mut cache = Cache::default();
    let mut scev = Scev::new(function, editor.dominators(), editor.loops(), &mut cache);
    target.vector_features().find(|feature| {
        let machine = Machine::with_feature(function, target, feature);
        machine.unit.map(|it| it.name) != request.machine.unit.map(|it| it.name)
            && plan::plan(&mut scev, &mut Aliases::default(), Request { machine, ..request })
                .is_ok()
    })
}

fn culprit(view: LoopView, refusal: Refusal) -> Option<Culprit> {
    use Refusal::*;
    let function = view.function;
    let (inst, target) = match refusal {
        Unsupported(_, inst)
        | IndirectCall(inst)
        | Assembly(inst)
        | BlockCopy(inst)
        | LocalInMemory(inst)
        | Unprofitable(Estimate { burden: Some((Burden::Operation, inst)), .. }) => (inst, None),
        Call(inst) | SetsErrno(inst) => (inst, Some(function.operands(inst)[0])),
        Recurrence(phi) | StrictReduction(phi) | PartialResult(phi) => {
            (update_of(view, phi).unwrap_or(phi), Some(phi.value()))
        }
        Dependence([_, inst])
        | Overtakes([_, inst])
        | SamePlace([_, inst])
        | MayOverlap([_, inst])
        | MayCollide([_, inst])
        | ConditionalAccess(inst)
        | Ordered(inst)
        | ReadAhead(inst)
        | Gaps(Estimate { burden: Some((_, inst)), .. })
        | Unprofitable(Estimate { burden: Some((_, inst)), .. }) => {
            (inst, Some(address(function, inst)))
        }
        _ => return None,
    };
    let block = function.defining_block(inst.value())?;
    Some(Culprit { target, block, location: function.location(inst) })
}

/// A phi has no line of its own. This is the last instruction with one that computes its next value.
fn update_of(view: LoopView, phi: Inst) -> Option<Inst> {
    let function = view.function;
    let last_input = |&inst: &Inst| {
        let inputs = function.operands(inst).iter().filter(|&&it| !view.is_invariant(it));
        inputs.filter_map(|&it| function.as_inst(it)).filter(|&it| it != phi).max()
    };
    let has_line = |&inst: &Inst| {
        let location = function.location(inst).and_then(|it| function.debug_location(it));
        location.is_some_and(|it| it.line > 0)
    };
    std::iter::successors(last_input(&phi), last_input).take(MOST_STEPS).find(has_line)
}

fn address(function: &Function, access: Inst) -> Value {
    *function.operands(access).last().expect("an access has an address")
}

fn object(function: &Function, access: Inst) -> Value {
    root(function, address(function, access))
}
