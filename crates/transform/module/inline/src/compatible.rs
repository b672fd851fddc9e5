//! Whether a body means the same inside a caller, and what the caller's header must take over.

use gyre_ir::hash::Map;
use gyre_ir::{
    Attribute, AttributeSet, Attributes, Call, DataLayout, Function, Inst, Intrinsic, Op,
    Signature, TailKind,
};
use gyre_pass::Callee;

use crate::features::has_features;

/// How a call or its caller does not suit the callee.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("the call's type, convention or `byval` arguments are not the callee's")]
    Signature,
    #[error("it is called by `callbr`, or with an operand bundle that cannot be passed on")]
    Form,
    #[error("it has an argument that is tied to the stack or to a register")]
    SpecialArgument,
    #[error("it is naked, has prologue data, or is a coroutine that has not been split")]
    Entry,
    #[error("it would move an intrinsic out of the caller's entry block")]
    PinnedEntry,
    #[error("it and the caller handle exceptions in different ways")]
    Personality,
    #[error("it and the caller have different garbage collectors")]
    Collector,
    #[error("it needs target features that the caller may lack")]
    Features,
    #[error("it and the caller differ in `{0}`")]
    Attribute(&'static str),
}

/// The string attributes that change the meaning of all code in a function.
const SAME_STRINGS: [&str; 10] = [
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "use-sample-profile",
    "use-soft-float",
    "sign-return-address",
    "aarch64_pstate_sm_enabled",
    "aarch64_pstate_sm_body",
    "aarch64_pstate_sm_compatible",
    "aarch64_new_za",
    "aarch64_new_zt0",
];

/// The permissions that hold for merged code only if both functions give them.
const SHARED_STRINGS: [&str; 7] = [
    "approx-func-fp-math",
    "less-precise-fpmad",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "no-trapping-math",
    "unsafe-fp-math",
];

/// The needs that merged code has if either function has them.
const INHERITED_STRINGS: [&str; 4] =
    ["no-jump-tables", "probe-stack", "stack-probe-size", "no-builtins"];

/// Checks what even `alwaysinline` cannot override.
pub(crate) fn check_call(caller: &Function, inst: Inst, callee: &Callee) -> Result<(), Mismatch> {
    let call = caller.as_call(inst).expect("a candidate is a call");
    let (body, summary) = (&callee.body, &callee.summary);
    let (outer, inner) = (caller.signature(), body.signature());
    let is_invoke = matches!(caller.op(inst), Op::Invoke(_));
    let has_funclet = || {
        let pad = caller.successors(caller.block_of(inst))[1];
        !matches!(caller.op(caller.first_non_phi(pad)), Op::LandingPad { .. })
    };
    let can_deoptimize = || {
        let result = caller.function_type().result;
        result == body.function_type().result
            || Intrinsic::Deoptimize.name(caller.types(), &[result]).is_some()
    };
    if call.site.function_type != body.global().value_type
        || call.site.convention != inner.convention
    {
        Err(Mismatch::Signature)
    } else if matches!(caller.op(inst), Op::CallBr(_))
        || call.bundles().any(|(tag, _)| tag != b"deopt")
        || summary.deoptimizes && !can_deoptimize()
    {
        Err(Mismatch::Form)
    } else if body.has(Attribute::Naked)
        || body.has(Attribute::PresplitCoroutine)
        || inner.prologue.is_some()
    {
        Err(Mismatch::Entry)
    } else if outer
        .personality
        .as_ref()
        .zip(inner.personality.as_ref())
        .is_some_and(|it| it.0 != it.1)
        || is_invoke && (has_funclet() || summary.has_unwinding_intrinsic)
    {
        Err(Mismatch::Personality)
    } else if outer.gc.zip(inner.gc).is_some_and(|it| it.0 != it.1) {
        Err(Mismatch::Collector)
    } else if body.has(Attribute::StrictFp) != caller.has(Attribute::StrictFp) {
        Err(Mismatch::Attribute("strictfp"))
    } else {
        check_arguments(call, body)
    }
}

fn check_arguments(call: Call, body: &Function) -> Result<(), Mismatch> {
    use Attribute::*;
    let module = body.module();
    for (index, parameter) in body.arguments().enumerate() {
        let [own, declared] = call.argument_attributes(index);
        if [InAlloca, Preallocated].iter().any(|&it| own.has(it) || declared.has(it)) {
            return Err(Mismatch::SpecialArgument);
        } else if own.has(ByVal) && own.argument(ByVal) != declared.argument(ByVal) {
            return Err(Mismatch::Signature);
        } else if declared.has(ByVal) {
            let space = module.data_layout().map(DataLayout::alloca_space);
            let size = module.layout().zip(declared.pointee).and_then(|it| it.0.store_size(it.1));
            let is_tail_call = call.site.tail == Some(TailKind::MustTail);
            if body.ty(parameter).address_space() != space || size.is_none() || is_tail_call {
                return Err(Mismatch::SpecialArgument);
            }
        }
    }
    Ok(())
}

/// What has been worked out for pairs of a caller's and a callee's attributes, which a module repeats.
#[derive(Default)]
pub(crate) struct AttributeCache {
    /// By the pair, and whether the callee passes vectors.
    verdicts: Map<([Attributes; 2], bool), Result<(), Mismatch>>,
    /// By the pair, and whether the callee [may spin](may_spin).
    merged: Map<([Attributes; 2], bool), Attributes>,
}

impl AttributeCache {
    /// Checks what only `alwaysinline` may override.
    pub(crate) fn check(&mut self, caller: &Function, callee: &Callee) -> Result<(), Mismatch> {
        let Some(pair) = unequal_attributes(caller, callee) else { return Ok(()) };
        let entry = self.verdicts.entry((pair, callee.summary.passes_vectors));
        *entry.or_insert_with(|| check_attributes(caller, callee))
    }

    /// The caller's attributes once it holds the callee's code.
    fn merged(&mut self, caller: &Function, callee: &Callee) -> Attributes {
        let own = caller.signature().function;
        let Some(pair) = unequal_attributes(caller, callee) else { return own };
        *self.merged.entry((pair, may_spin(callee))).or_insert_with(|| {
            match changes_attributes(caller.attributes(), callee) {
                true => caller.module().change_attributes(own, |set| merge(set, callee)),
                false => own,
            }
        })
    }
}

fn unequal_attributes(caller: &Function, callee: &Callee) -> Option<[Attributes; 2]> {
    let (outer, inner) = (caller.signature().function, callee.body.signature().function);
    (outer != inner).then_some([outer, inner])
}

fn check_attributes(caller: &Function, callee: &Callee) -> Result<(), Mismatch> {
    use Attribute::*;
    let (outer, inner) = (caller.attributes(), callee.body.attributes());
    let mut same = Attribute::SANITIZERS.iter().chain(&[SafeStack, ShadowCallStack, NoProfile]);
    if let Some(attribute) = same.find(|&&it| outer.has(it) != inner.has(it)) {
        return Err(Mismatch::Attribute(attribute.keyword()));
    } else if inner.has(NullPointerIsValid) && !outer.has(NullPointerIsValid) {
        return Err(Mismatch::Attribute(NullPointerIsValid.keyword()));
    } else if outer.strings().eq(inner.strings()) {
        return Ok(());
    }
    let differs = |key: &&&str| outer.string(key.as_bytes()) != inner.string(key.as_bytes());
    if let Some(key) = SAME_STRINGS.iter().find(differs) {
        return Err(Mismatch::Attribute(key));
    }
    let mut forbidden = inner.strings().filter(|it| it.0.starts_with(b"no-builtin"));
    if outer.string(b"no-builtins").is_none() && forbidden.any(|it| outer.string(it.0).is_none()) {
        return Err(Mismatch::Attribute("no-builtins"));
    }
    if has_features(caller, callee) { Ok(()) } else { Err(Mismatch::Features) }
}

/// The caller's signature once it holds the callee's code, if that differs from the present one.
pub(crate) fn merged_signature(
    caller: &Function,
    callee: &Callee,
    cache: &mut AttributeCache,
) -> Option<Signature> {
    let (outer, inner) = (caller.signature(), callee.body.signature());
    let function = cache.merged(caller, callee);
    let gains_personality = outer.personality.is_none() && inner.personality.is_some();
    let gc = outer.gc.or(inner.gc);
    (function != outer.function || gains_personality || gc != outer.gc).then(|| {
        let personality = outer.personality.clone().or_else(|| inner.personality.clone());
        Signature { function, gc, personality, ..outer.clone() }
    })
}

const INHERITED: [Attribute; 3] = [
    Attribute::NoImplicitFloat,
    Attribute::NullPointerIsValid,
    Attribute::SpeculativeLoadHardening,
];

/// From the weakest to the strongest.
const PROTECTORS: [Attribute; 3] =
    [Attribute::StackProtect, Attribute::StackProtectStrong, Attribute::StackProtectReq];

fn protection(set: &AttributeSet) -> Option<usize> {
    PROTECTORS.iter().rposition(|&it| set.has(it))
}

/// Whether a cycle that may go on for ever would come under the caller's `mustprogress`.
fn may_spin(callee: &Callee) -> bool {
    (callee.summary.has_loops || !callee.summary.is_reducible)
        && !callee.body.has(Attribute::MustProgress)
}

/// False if [`merge`] would change nothing, which is usual and much quicker to see.
fn changes_attributes(outer: &AttributeSet, callee: &Callee) -> bool {
    let inner = callee.body.attributes();
    INHERITED.iter().any(|&it| inner.has(it) && !outer.has(it))
        || protection(inner) > protection(outer)
        || outer.has(Attribute::MustProgress) && may_spin(callee)
        || !outer.strings().eq(inner.strings())
}

fn merge(outer: &mut AttributeSet, callee: &Callee) {
    const WIDTH: &[u8] = b"min-legal-vector-width";
    let inner = callee.body.attributes();
    for attribute in INHERITED.into_iter().filter(|&it| inner.has(it)) {
        outer.add(attribute);
    }
    // A caller that has no protector has asked for none.
    if let Some(level) =
        protection(inner).filter(|&it| protection(outer).is_some_and(|own| it > own))
    {
        outer.retain(|it| !PROTECTORS.contains(&it));
        outer.add(PROTECTORS[level]);
    }
    if may_spin(callee) {
        outer.remove(Attribute::MustProgress);
    }
    for key in SHARED_STRINGS.map(str::as_bytes) {
        if inner.string(key) != outer.string(key) {
            outer.remove_string(key);
        }
    }
    for key in INHERITED_STRINGS.map(str::as_bytes) {
        if let Some(value) = inner.string(key).filter(|_| outer.string(key).is_none()) {
            outer.set_string(key, value);
        }
    }
    let width = |set: &AttributeSet| str::from_utf8(set.string(WIDTH)?).ok()?.parse::<u64>().ok();
    match width(outer).zip(width(inner)) {
        Some((own, other)) => outer.set_string(WIDTH, own.max(other).to_string().as_bytes()),
        None => outer.remove_string(WIDTH),
    }
}
