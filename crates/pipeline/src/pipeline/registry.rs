//! The names that a pipeline may use, and what each stands for.

use gyre_cleanup::{Dce, InstSimplify, SimplifyCfg};
use gyre_early_cse::EarlyCse;
use gyre_lcssa::Lcssa;
use gyre_licm::Licm;
use gyre_loop_deletion::LoopDeletion;
use gyre_loop_reroll::LoopReroll;
use gyre_loop_simplify::LoopSimplify;
use gyre_loop_unroll::LoopUnrollFull;
use gyre_mem2reg::Mem2Reg;
use gyre_pass::{FunctionPass, LoopPass};
use gyre_sroa::Sroa;
use strum::VariantNames;

use super::{Options, Step, unroll};
use crate::inspect::Inspection;

/// What a name in a pipeline stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    /// A pass over functions.
    Function,
    /// A pass over loops.
    Loop,
    /// A printer or verifier.
    Inspection,
}

pub(super) type Parameters<'a> = &'a [&'a str];

enum Make {
    Function(fn(&Options, Parameters) -> Box<dyn FunctionPass>),
    Loop(fn(&Options, Parameters) -> Box<dyn LoopPass>),
}

pub(super) struct Entry {
    name: &'static str,
    pub(super) parameters: Parameters<'static>,
    make: Make,
}

const PASSES: &[Entry] = &[
    Entry { name: "dce", parameters: &[], make: Make::Function(|_, _| Box::new(Dce)) },
    // It always looks past writes to other memory, which `memssa` asks for.
    Entry {
        name: "early-cse",
        parameters: &["memssa"],
        make: Make::Function(|_, _| Box::new(EarlyCse)),
    },
    Entry {
        name: "instsimplify",
        parameters: &[],
        make: Make::Function(|_, _| Box::new(InstSimplify)),
    },
    Entry { name: "lcssa", parameters: &[], make: Make::Function(|_, _| Box::new(Lcssa)) },
    Entry {
        name: "loop-simplify",
        parameters: &[],
        make: Make::Function(|_, _| Box::new(LoopSimplify)),
    },
    Entry { name: "mem2reg", parameters: &[], make: Make::Function(|_, _| Box::new(Mem2Reg)) },
    Entry {
        name: "simplifycfg",
        // Each of these asks for what the pass does anyway. Their opposites are refused.
        parameters: &[
            "keep-loops",
            "no-forward-switch-cond",
            "no-hoist-common-insts",
            "no-sink-common-insts",
            "no-speculate-blocks",
            "no-switch-range-to-icmp",
            "no-switch-to-lookup",
        ],
        make: Make::Function(|_, _| Box::new(SimplifyCfg)),
    },
    // It never changes an edge, which one parameter demands and the other only permits.
    Entry {
        name: "sroa",
        parameters: &["modify-cfg", "preserve-cfg"],
        make: Make::Function(|_, _| Box::new(Sroa)),
    },
    Entry {
        name: "licm",
        parameters: &["allowspeculation", "no-allowspeculation"],
        make: Make::Loop(|_, parameters| {
            let mut pass = Licm { speculates: true };
            switch(parameters, "allowspeculation", &mut pass.speculates);
            Box::new(pass)
        }),
    },
    Entry {
        name: "indvars",
        parameters: &[],
        make: Make::Loop(|options, _| Box::new(options.indvars)),
    },
    Entry {
        name: "loop-deletion",
        parameters: &[],
        make: Make::Loop(|_, _| Box::new(LoopDeletion)),
    },
    Entry {
        name: "loop-rotate",
        parameters: &[
            "header-duplication",
            "no-header-duplication",
            "prepare-for-lto",
            "no-prepare-for-lto",
        ],
        make: Make::Loop(|options, parameters| {
            let mut pass = options.rotate;
            switch(parameters, "header-duplication", &mut pass.duplicates_headers);
            switch(parameters, "prepare-for-lto", &mut pass.prepares_for_lto);
            Box::new(pass)
        }),
    },
    Entry {
        name: "loop-peel",
        parameters: &[],
        make: Make::Loop(|options, _| Box::new(options.unroll.peeling())),
    },
    Entry { name: "loop-reroll", parameters: &[], make: Make::Loop(|_, _| Box::new(LoopReroll)) },
    Entry {
        name: "loop-unroll",
        parameters: unroll::PARAMETERS,
        make: Make::Function(|options, parameters| {
            Box::new(unroll::pass(&options.unroll, parameters))
        }),
    },
    Entry {
        name: "loop-unroll-full",
        parameters: &[],
        make: Make::Loop(|options, _| Box::new(LoopUnrollFull(options.unroll.clone()))),
    },
];

/// Names that earlier versions of LLVM used.
const OLD_NAMES: &[(&str, &str)] = &[("rotate", "loop-rotate"), ("simplify-cfg", "simplifycfg")];

impl Entry {
    /// The pass that has this name, or once had it.
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let name = OLD_NAMES.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        PASSES.iter().find(|entry| entry.name == name)
    }

    /// `parameters` are among its own.
    pub(super) fn step(&self, options: &Options, parameters: Parameters) -> Step {
        match self.make {
            Make::Function(make) => Step::Function(make(options, parameters)),
            Make::Loop(make) => Step::Loops(vec![make(options, parameters)]),
        }
    }
}

/// Applies the last of `name` and `no-name` among `parameters`.
fn switch(parameters: Parameters, name: &str, setting: &mut bool) {
    let mut mentions = parameters.iter().filter(|it| it.strip_prefix("no-").unwrap_or(it) == name);
    *setting = mentions.next_back().map_or(*setting, |it| *it == name);
}

/// Every built-in pass, with its kind and its parameters.
pub fn known_passes() -> impl Iterator<Item = (&'static str, PassKind, &'static [&'static str])> {
    let passes = PASSES.iter().map(|entry| match entry.make {
        Make::Function(_) => (entry.name, PassKind::Function, entry.parameters),
        Make::Loop(_) => (entry.name, PassKind::Loop, entry.parameters),
    });
    passes.chain(Inspection::VARIANTS.iter().map(|&name| (name, PassKind::Inspection, &[][..])))
}
