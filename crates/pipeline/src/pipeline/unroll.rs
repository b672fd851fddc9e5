//! The parameters of `loop-unroll<...>`.

use gyre_loop_unroll::{LoopUnroll, UnrollOptions};

pub(super) const PARAMETERS: &[&str] = &[
    "O0",
    "O1",
    "O2",
    "O3",
    "full-unroll-max=N",
    "partial",
    "no-partial",
    "peeling",
    "no-peeling",
    "profile-peeling",
    "no-profile-peeling",
    "runtime",
    "no-runtime",
    "upperbound",
    "no-upperbound",
];

/// The pass with `options`, overridden by `parameters`, each of which is one of [`PARAMETERS`].
pub(super) fn pass(options: &UnrollOptions, parameters: &[&str]) -> LoopUnroll {
    let mut options = options.clone();
    for parameter in parameters {
        let (name, is_on) =
            parameter.strip_prefix("no-").map_or((*parameter, true), |it| (it, false));
        match name {
            "O0" | "O1" | "O2" | "O3" => options.is_aggressive = name == "O3",
            "partial" => options.partial = Some(is_on),
            "peeling" => options.peel.is_allowed = is_on,
            "profile-peeling" => options.peel.uses_profile = is_on,
            "runtime" => options.runtime = Some(is_on),
            "upperbound" => options.upper_bound = Some(is_on),
            _ => options.full_max_count = number(name).expect("the parameter has been checked").1,
        }
    }
    LoopUnroll(options)
}

/// The parts of `name=123`.
pub(super) fn number(parameter: &str) -> Option<(&str, u32)> {
    let (name, number) = parameter.split_once('=')?;
    Some((name, number.parse().ok()?))
}
