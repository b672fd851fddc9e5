//! Why a loop is not vectorized, and what would help.

use gyre_edit::Unexpandable;
use gyre_ir::{Function, Inst, Op, Value};
use gyre_pass::Culprit;

/// Why a loop stays scalar. The remark ends with the name of a variant's instruction.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error("the loop is vectorized already, or is a slow path")]
    Finished,
    #[error("the loop's metadata turns vectorization off")]
    Disabled,
    #[error("only loops with a pragma are vectorized")]
    NotForced,
    #[error("only innermost loops are vectorized")]
    NotInnermost,
    #[error("the pragma is not followed, since only innermost loops are vectorized")]
    OuterPragma,
    #[error("the function's target has no vector registers; -mtriple or -mattr can name some")]
    NoVectorUnit,
    #[error("the loop has no preheader, an irreducible cycle, or a terminator that is no branch")]
    NotCanonical,
    #[error("the loop has more than {0} blocks or carried values, or {1} instructions")]
    TooLarge(usize, usize),
    #[error("there is no vector form of the call of")]
    Call(Inst),
    #[error("a square root may set `errno`; -fno-math-errno would give a vector form to")]
    SetsErrno(Inst),
    #[error("volatile and atomic accesses are made one at a time, such as")]
    Ordered(Inst),
    #[error("there is no vector form of the `{0}`")]
    Unsupported(&'static str, Inst),
    #[error("the loop has no known trip count, and reads no object of known size")]
    Uncounted,
    #[error("the loop runs at most {0} times, which is too few")]
    TooShort(u64),
    #[error("the loop seems to do only what a loop of vectors beside it leaves over")]
    Leftover,
    #[error("each iteration needs the one before it, to compute")]
    Recurrence(Inst),
    #[error(
        "reordering changes floating-point results; -ffast-math or `reassoc` would allow it for"
    )]
    StrictReduction(Inst),
    #[error("an exit or a store needs the running value of")]
    PartialResult(Inst),
    #[error("{0} depends, at a distance of {1}, on the access to")]
    Dependence(String, u64, [Inst; 2]),
    #[error("no test can tell whether {0} overlaps another access; `restrict` would help with")]
    MayOverlap(String, [Inst; 2]),
    #[error("no mask can leave out the iterations that skip the access to")]
    ConditionalAccess(Inst),
    #[error(
        "nothing shows that memory can be read ahead of the exit; a known size would help with"
    )]
    ReadAhead(Inst),
    #[error(
        "the loop has too many pairs of accesses to test, for -runtime-memory-check-threshold={0}; `restrict` would help"
    )]
    TooManyChecks(u32),
    #[error("the loop cannot be set up: {0}")]
    NotExpanded(Unexpandable),
    #[error("a vector loop would need tests or a remainder, which -Os, -Oz and optsize forbid")]
    Grows,
    #[error("{lanes} lanes would cost {vector}, and as many scalar iterations {scalar}{hint}")]
    Unprofitable { lanes: u32, vector: u32, scalar: u32, hint: String, splits_records: bool },
}

impl From<Unexpandable> for Refusal {
    fn from(why: Unexpandable) -> Self {
        Self::NotExpanded(why)
    }
}

impl Refusal {
    /// The refusal for a call that has no vector form.
    pub(crate) fn of_call(function: &Function, call: Inst) -> Self {
        let callee = function.as_global(function.operands(call)[0]);
        match callee.and_then(|it| function.module().global(it).name().as_bytes()) {
            Some(b"sqrt" | b"sqrtf") => Self::SetsErrno(call),
            _ => Self::Call(call),
        }
    }

    pub(crate) fn culprit(&self, function: &Function) -> Option<Culprit> {
        use Refusal::*;
        let (inst, target) = match *self {
            Unsupported(_, inst) => (inst, None),
            Call(inst) | SetsErrno(inst) => (inst, Some(function.operands(inst)[0])),
            Recurrence(phi) | StrictReduction(phi) | PartialResult(phi) => {
                // A phi has no line of its own, but what updates it has.
                let inputs = function.operands(phi).iter().filter_map(|&it| function.as_inst(it));
                let update = inputs.filter(|&it| function.location(it).is_some()).max();
                (update.unwrap_or(phi), Some(phi.value()))
            }
            Dependence(.., [_, inst])
            | MayOverlap(_, [_, inst])
            | ConditionalAccess(inst)
            | Ordered(inst)
            | ReadAhead(inst) => (inst, Some(accessed_object(function, inst))),
            _ => return None,
        };
        let block = function.defining_block(inst.value())?;
        Some(Culprit { target, block, location: function.location(inst) })
    }
}

fn accessed_object(function: &Function, access: Inst) -> Value {
    let mut pointer = *function.operands(access).last().expect("an access has an address");
    while let Some((Op::GetElementPtr(_), &[base, ..])) = function.as_op(pointer) {
        pointer = base;
    }
    pointer
}

/// Names an access, as in `the store to %out on line 4`.
pub(crate) fn describe(function: &Function, access: Inst) -> String {
    let (verb, preposition) = if matches!(function.op(access), Op::Store(_)) {
        ("store", "to")
    } else {
        ("load", "from")
    };
    let (object, mut text) = (accessed_object(function, access), format!("the {verb}"));
    if let Some(global) = function.as_global(object) {
        text += &format!(" {preposition} @{}", function.module().global(global).name());
    } else if let Some(name) = function.name(object) {
        text += &format!(" {preposition} %{}", String::from_utf8_lossy(function.name_text(name)));
    }
    if let Some(place) = function.location(access).and_then(|it| function.debug_location(it)) {
        text += &format!(" on line {}", place.line);
    }
    text
}
