//! The change to the source or to the front end's flags that would remove a refusal.
//!
//! A pass names its own flags. What is here depends on the language, which no pass knows.

use gyre_ir::{Function, MdKind};
use gyre_pass::Culprit;
use gyre_scev::Uncounted;

use crate::names::symbol;
use crate::position::{file_of, library_function};
use crate::trips::{Count, Precision};
use crate::{Event, Position, Symbol};

/// The methods of the standard libraries that add one element to a vector.
const APPENDING: [&str; 3] = ["push", "push_back", "emplace_back"];

/// The advice for the refusal with this stable name.
pub(crate) fn for_refusal(
    function: &Function,
    (pass, name): (&str, &str),
    culprit: Option<Culprit>,
) -> Option<&'static str> {
    let location = culprit.and_then(|it| it.location);
    let position = location.and_then(|it| Position::of(function, it));
    let is_rust = Symbol::of(function).is_rust()
        || position.as_ref().is_some_and(|it| it.file.ends_with(".rs"));
    let appends = || {
        let method = location.and_then(|it| library_function(function, it));
        method.is_some_and(|it| APPENDING.contains(&&*it))
    };
    let is_users = !position.as_ref().is_some_and(Position::is_in_library);
    Some(match (pass, name, is_rust) {
        ("loop-vectorize", "SetsErrno", false) => "compile with -fno-math-errno",
        ("loop-vectorize", "StrictReduction", false) => {
            "if rounding may differ, compile with -ffast-math"
        }
        ("loop-vectorize", "StrictReduction", true) => {
            "if rounding may differ, keep 8 running values in an array, over `chunks_exact(8)`"
        }
        ("loop-vectorize", "MayOverlap" | "TooManyChecks", false) => {
            "if the arrays never overlap, pass them as `__restrict` parameters"
        }
        ("loop-vectorize", "MayOverlap" | "TooManyChecks", true) => {
            "pass the slices to a function as separate parameters"
        }
        ("loop-vectorize", "Gaps", _) if is_users => {
            "lay the data out so that the loop goes through consecutive elements"
        }
        ("loop-vectorize", "SamePlace", _) => {
            "keep the running value in a local variable, and store it after the loop"
        }
        ("loop-vectorize", "Ordered", _) => {
            "if nothing else needs each access, work on a plain local variable in the loop"
        }
        ("loop-vectorize", "Call", true) if appends() => {
            "if each iteration adds one element, `extend` by a `map` of a slice or range instead"
        }
        ("loop-vectorize", "Call", false) if appends() => {
            "if the final size is known, `resize` before the loop and assign by index"
        }
        ("loop-vectorize", "Call", false) if is_declared_by_user(function, culprit?) => {
            "if the function is small, define it in a header, so that it can be inlined"
        }
        ("loop-vectorize", "IndirectCall", _) if is_users => {
            "call the function by name or through a generic parameter, so that it can be inlined"
        }
        ("irce", "Irregular", true) if checks_index(function, culprit?) => {
            "index an array of fixed size, by a value whose type or mask keeps it below that size"
        }
        _ => return None,
    })
}

/// The advice for a refusal of the vectorizer's that follows from how the loop ends.
pub(crate) fn for_count(refusal: &Event, count: Count) -> Option<&'static str> {
    let (_, cause) = count.cause.filter(|_| refusal.pass == "loop-vectorize")?;
    Some(match (&*refusal.name, cause) {
        ("Uncounted" | "NoCounter" | "ReadAhead" | "SamePlace", Uncounted::InvariantLoad(_)) => {
            "if the loop does not change its bound, read that into a local variable before it"
        }
        ("Call", Uncounted::InvariantCall(_)) => {
            "if the loop does not change the result, make the call once, before it"
        }
        ("ReadAhead", Uncounted::Load(_)) if count.precision == Precision::Bound => {
            "if it seldom stops early and may read on, let it run to the end and keep a flag"
        }
        _ => return None,
    })
}

/// Whether the callee has no body here, and its prototype is in one of the user's files.
fn is_declared_by_user(function: &Function, culprit: Culprit) -> bool {
    let callee = culprit.target.and_then(|it| function.as_global(it));
    let callee = callee.map(|it| function.module().global(it)).filter(|it| !it.is_definition);
    let file = callee.and_then(|it| file_of(function, it.attachment(MdKind::Dbg)?));
    file.is_some_and(|it| !it.is_in_library())
}

/// Whether the check that ends the culprit's block is Rust's check of an index.
fn checks_index(function: &Function, culprit: Culprit) -> bool {
    let successors = function.has_block(culprit.block).then(|| function.successors(culprit.block));
    let mut insts = successors.into_iter().flatten().flat_map(|&it| {
        // An exit block may only lead on to the panic.
        function
            .successors(it)
            .iter()
            .copied()
            .take(1)
            .chain([it])
            .flat_map(|it| function.insts(it))
    });
    insts.any(|inst| {
        let callee = function.as_call(inst).and_then(|it| it.direct_callee());
        callee.is_some_and(|it| symbol(function, it).is_called("panic_bounds_check"))
    })
}
