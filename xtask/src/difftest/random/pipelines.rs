//! Random pipelines and flags. A new pass adds a row to [`PASSES`].

use fastrand::Rng;

struct Pass {
    /// Ways to name it in a pipeline.
    spellings: &'static [&'static str],
    /// How often it is drawn, relative to the others.
    weight: usize,
    /// Flags that force or hold back its work. At most one of each group is given.
    flags: &'static [&'static [&'static str]],
}

const PASSES: &[Pass] = &[
    Pass { spellings: &["mem2reg"], weight: 1, flags: &[] },
    Pass { spellings: &["sroa", "early-cse", "sroa,early-cse"], weight: 3, flags: &[] },
    Pass { spellings: &["loop(licm)", "loop(licm,loop-rotate,licm)"], weight: 2, flags: &[] },
    Pass {
        spellings: &[
            "loop(loop-reroll)",
            "loop(loop-rotate),loop-unroll<partial;runtime>,loop(loop-reroll)",
        ],
        weight: 1,
        flags: &[],
    },
    Pass { spellings: &["loop-simplify", "lcssa"], weight: 1, flags: &[] },
    Pass { spellings: &["instsimplify", "simplifycfg", "dce"], weight: 3, flags: &[] },
    Pass {
        spellings: &["loop(loop-rotate)", "loop(loop-rotate,loop-rotate<prepare-for-lto>)"],
        weight: 4,
        flags: &[
            &["-loop-rotate-multi", "-loop-rotate-multi=false"],
            &["-rotation-max-header-size=4", "-rotation-max-header-size=1000"],
        ],
    },
    Pass {
        spellings: &["loop(indvars)", "loop(loop-rotate,indvars)"],
        weight: 4,
        flags: &[
            &["-replexitval=always", "-replexitval=noharduse", "-replexitval=never"],
            &["-scev-cheap-expansion-budget=100"],
            &["-disable-lftr"],
            &["-indvars-widen-indvars=false", "-indvars-predicate-loops=false"],
        ],
    },
    Pass {
        spellings: &["loop(loop-deletion)", "loop(indvars,loop-deletion)"],
        weight: 2,
        flags: &[],
    },
    Pass {
        spellings: &[
            "loop-unroll",
            "loop(loop-rotate),loop-unroll<O3;runtime;partial;upperbound>",
            "loop(loop-rotate,loop-unroll-full)",
        ],
        weight: 4,
        flags: &[
            &["-unroll-count=2", "-unroll-count=3", "-unroll-count=4"],
            &["-unroll-runtime"],
            &["-unroll-runtime-multi-exit"],
            &["-unroll-runtime-epilog", "-unroll-runtime-epilog=false"],
            &["-unroll-remainder", "-unroll-add-parallel-reductions"],
        ],
    },
    Pass {
        spellings: &["loop(loop-peel)", "loop(loop-rotate,loop-peel)"],
        weight: 2,
        flags: &[&["-unroll-force-peel-count=2", "-unroll-allow-loop-nests-peeling"]],
    },
    Pass {
        spellings: &["default<O1>", "default<O2>", "default<O3>", "default<Os>", "default<Oz>"],
        weight: 3,
        flags: &[],
    },
];

/// The arguments of one run of `gyre-opt`.
pub(super) fn draw(rng: &mut Rng) -> Vec<String> {
    let urn: Vec<_> = PASSES.iter().flat_map(|pass| [pass].repeat(pass.weight)).collect();
    // Loops over allocas give most passes little to do.
    let mut passes = if rng.u8(..4) > 0 { vec!["mem2reg"] } else { Vec::new() };
    for _ in 0..rng.usize(2..7) {
        let pass = urn[rng.usize(..urn.len())];
        passes.extend(rng.choice(pass.spellings));
    }
    let mut arguments = vec![format!("-passes={}", passes.join(","))];
    for group in PASSES.iter().flat_map(|pass| pass.flags) {
        arguments.extend(group.get(rng.usize(..=group.len())).map(|&flag| flag.to_owned()));
    }
    arguments
}
