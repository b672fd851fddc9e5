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

use super::syntax::Element;
use super::{Level, Options, Pipeline, Step, unroll};
use crate::inspect::Inspection;
use crate::nearest;

/// What is wrong with the text of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum PipelineError {
    #[error("expected {expected} at column {column} of the pipeline")]
    Syntax { expected: &'static str, column: usize },
    #[error("unknown pass `{name}`; the nearest known one is `{nearest}`")]
    UnknownPass { name: String, nearest: String },
    #[error("`{pass}` takes no parameters")]
    NoParameters { pass: String },
    #[error("`{pass}` has no parameter `{name}`; the nearest known one is `{nearest}`")]
    UnknownParameter { pass: String, name: String, nearest: String },
    #[error("`{name}` is no loop pass, so it cannot stand inside `loop(...)`")]
    NotLoopPass { name: String },
    #[error(
        "`{name}(...)` is not one of `module(...)`, `function(...)`, `loop(...)` and `loop-mssa(...)`"
    )]
    NotAdaptor { name: String },
}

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

type Parameters<'a> = &'a [&'a str];

enum Make {
    Function(fn(&Options, Parameters) -> Box<dyn FunctionPass>),
    Loop(fn(&Options, Parameters) -> Box<dyn LoopPass>),
}

struct Entry {
    name: &'static str,
    parameters: Parameters<'static>,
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

/// What `require<...>` and `invalidate<...>` may name. Gyre computes what it needs on demand and
/// never lets it go stale, so both are met without doing anything.
const ANALYSES: Parameters = &[
    "aa",
    "all",
    "assumptions",
    "domtree",
    "loops",
    "opt-remark-emit",
    "profile-summary",
    "scalar-evolution",
    "target-ir",
    "target-lib-info",
];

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

impl Pipeline {
    /// As in `opt`, a list of nothing but loop passes is one `loop(...)`.
    pub(super) fn add_top_level(
        &mut self,
        elements: &[Element],
        options: &Options,
    ) -> Result<(), PipelineError> {
        match loop_passes(elements, options) {
            Ok(passes) if !passes.is_empty() => self.push_loop_passes(passes),
            _ => self.add_all(elements, options)?,
        }
        Ok(())
    }

    fn add_all(&mut self, elements: &[Element], options: &Options) -> Result<(), PipelineError> {
        elements.iter().try_for_each(|element| self.add(element, options))
    }

    fn add(&mut self, element: &Element, options: &Options) -> Result<(), PipelineError> {
        match (element.text, &element.nested) {
            ("module" | "function", Some(nested)) => self.add_all(nested, options)?,
            ("loop" | "loop-mssa", Some(nested)) => {
                self.push_loop_passes(loop_passes(nested, options)?)
            }
            (name, Some(_)) => return Err(PipelineError::NotAdaptor { name: name.to_owned() }),
            (_, None) if element.name() == "default" => {
                let level =
                    parameters(element, Level::VARIANTS)?.last().and_then(|it| it.parse().ok());
                self.add_level(level.unwrap_or(Level::O2), options);
            }
            (_, None) => self.steps.extend(step(element, options)?),
        }
        Ok(())
    }
}

fn loop_passes(
    elements: &[Element],
    options: &Options,
) -> Result<Vec<Box<dyn LoopPass>>, PipelineError> {
    let mut passes = Vec::new();
    for element in elements {
        let misplaced = || PipelineError::NotLoopPass { name: element.text.to_owned() };
        match step(element, options) {
            _ if element.nested.is_some() => return Err(misplaced()),
            Ok(Some(Step::Loops(pass))) => passes.extend(pass),
            Ok(Some(_)) => return Err(misplaced()),
            Ok(None) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(passes)
}

fn step(element: &Element, options: &Options) -> Result<Option<Step>, PipelineError> {
    if let Ok(mut inspection) = element.text.parse() {
        if let Inspection::PrintEvolution(classifies) = &mut inspection {
            *classifies = !options.prints_counts_only;
        }
        return Ok(Some(Step::Inspect(inspection)));
    }
    if matches!(element.name(), "require" | "invalidate") {
        return parameters(element, ANALYSES).map(|_| None);
    }
    let name = OLD_NAMES.iter().find(|it| it.0 == element.name()).map_or(element.name(), |it| it.1);
    let entry = PASSES.iter().find(|entry| entry.name == name).ok_or_else(|| {
        let nearest = nearest(element.text, known_passes().map(|pass| pass.0)).to_owned();
        PipelineError::UnknownPass { name: element.text.to_owned(), nearest }
    })?;
    let parameters = parameters(element, entry.parameters)?;
    Ok(Some(match entry.make {
        Make::Function(make) => Step::Function(make(options, &parameters)),
        Make::Loop(make) => Step::Loops(vec![make(options, &parameters)]),
    }))
}

/// The parameters of `element`, if all are `known`.
fn parameters<'a>(element: &Element<'a>, known: Parameters) -> Result<Vec<&'a str>, PipelineError> {
    let pass = element.name().to_owned();
    let is_known = |parameter: &str| match unroll::number(parameter) {
        Some((name, _)) => known.iter().any(|it| it.strip_suffix("=N") == Some(name)),
        None => !parameter.contains('=') && known.contains(&parameter),
    };
    match element.parameters().find(|parameter| !is_known(parameter)) {
        None => Ok(element.parameters().collect()),
        Some(_) if known.is_empty() => Err(PipelineError::NoParameters { pass }),
        Some(name) => {
            let nearest = nearest(name, known.iter().copied()).to_owned();
            Err(PipelineError::UnknownParameter { pass, name: name.to_owned(), nearest })
        }
    }
}
