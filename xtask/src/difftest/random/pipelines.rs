//! Random pipelines and flags, drawn from all that `gyre-opt` lists.

use fastrand::Rng;

use crate::registry::{RegisteredPass, Registry};

/// Passes that find work only after others, and would seldom be drawn in this order.
const SEQUENCES: &[&str] = &[
    "sroa,early-cse",
    "loop(licm,loop-rotate,licm)",
    "loop(loop-rotate,indvars)",
    "loop(indvars,loop-deletion)",
    "loop(loop-rotate,loop-peel)",
    "loop(loop-rotate,loop-unroll-full)",
    "loop(loop-rotate),loop-unroll<O3;runtime;partial;upperbound>",
    "loop(loop-rotate),loop-unroll<partial;runtime>,loop(loop-reroll)",
    "loop(licm,loop-rotate,licm,indvars),irce,loop-vectorize,slp-vectorizer",
    "loop(licm,loop-rotate,licm,indvars),loop-fusion,loop-nest<max-cost=10000>",
];

const LEVELS: &[&str] =
    &["default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<Oz>"];

/// Flags that force work which is rare by default. At most one of each group is given.
const FORCING_FLAGS: &[&[&str]] = &[
    &["-loop-rotate-multi"],
    &["-rotation-max-header-size=1000"],
    &["-replexitval=always", "-replexitval=noharduse"],
    &["-scev-cheap-expansion-budget=100"],
    &["-unroll-count=2", "-unroll-count=3", "-unroll-count=4"],
    &["-force-vector-width=2", "-force-vector-width=4"],
    &["-unroll-runtime"],
    &["-unroll-runtime-multi-exit"],
    &["-unroll-runtime-epilog", "-unroll-runtime-epilog=false"],
    &["-unroll-remainder", "-unroll-add-parallel-reductions"],
    &["-unroll-force-peel-count=2", "-unroll-allow-loop-nests-peeling"],
];

/// The arguments of one run of `gyre-opt`.
pub(super) fn draw(rng: &mut Rng, registry: &Registry) -> Vec<String> {
    // Loops over allocas give most passes little to do.
    let mut passes = Vec::from_iter((rng.u8(..4) > 0).then(|| "mem2reg".to_owned()));
    for _ in 0..rng.usize(2..7) {
        passes.push(match rng.u8(..10) {
            0 => (*pick(rng, LEVELS)).to_owned(),
            1..5 => (*pick(rng, SEQUENCES)).to_owned(),
            _ => {
                let pass = pick(rng, &registry.passes);
                spell(rng, pass)
            }
        });
    }
    let mut arguments = vec![format!("-passes={}", passes.join(","))];
    for group in FORCING_FLAGS {
        arguments.extend(group.get(rng.usize(..=group.len())).map(|&flag| flag.to_owned()));
    }
    for _ in 0..rng.usize(..4).min(registry.flags.len()) {
        let (flag, values) = pick(rng, &registry.flags);
        let argument = format!("{flag}={}", pick(rng, values));
        arguments.push(with_number(rng, &argument));
    }
    // `gyre-opt` refuses these two together.
    if arguments.iter().any(|it| it.starts_with("-unroll-peel-count=")) {
        arguments.retain(|it| !it.starts_with("-unroll-count="));
    }
    arguments
}

/// The pass as an element of a pipeline, half the time with a parameter.
fn spell(rng: &mut Rng, pass: &RegisteredPass) -> String {
    let mut text = pass.name.clone();
    if !pass.parameters.is_empty() && rng.bool() {
        let parameter = pick(rng, &pass.parameters);
        text += &format!("<{}>", with_number(rng, parameter));
    }
    if pass.is_loop_pass { format!("loop({text})") } else { text }
}

/// The number is small, since it may be a factor by which code grows.
fn with_number(rng: &mut Rng, setting: &str) -> String {
    setting.replace("=N", &format!("={}", rng.u8(..6)))
}

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}
