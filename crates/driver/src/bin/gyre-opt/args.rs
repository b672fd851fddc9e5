//! The flags of `gyre-opt`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, Args, CommandFactory, Parser};
use gyre::{Checks, Dump, Level, Options, Settings};
use gyre_indvars::ExitValues;
use strum::VariantNames;

use crate::unroll_args::UnrollFlags;

const EXAMPLES: &str = "\
Every long flag takes one dash or two. A pass's name is a flag too, as in -loop-rotate.

Examples:
  gyre-opt -O2 input.ll -o output.ll
  gyre-opt -passes='mem2reg,loop(loop-rotate)' -pass-remarks-missed=. < input.ll
  gyre-opt -passes='print<loops>' -disable-output input.ll";

/// A loop optimizer for LLVM IR, with the command line of `opt`.
#[derive(Parser)]
#[command(name = "gyre-opt", version, args_override_self = true, after_help = EXAMPLES)]
pub(crate) struct Flags {
    /// LLVM assembly, or - for standard input
    #[arg(default_value = "-")]
    pub(crate) input: PathBuf,
    /// Where to write, or - for standard output. A file is replaced only on success
    #[arg(short, default_value = "-", value_name = "FILE")]
    pub(crate) output: PathBuf,
    /// Write assembly, which is the only form of output
    #[arg(short = 'S')]
    _assembly: bool,
    /// Write no module
    #[arg(long)]
    pub(crate) disable_output: bool,
    /// Override the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) mtriple: Option<String>,
    /// How many functions to work on at once [default: the cores available]
    #[arg(short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(crate) pipeline: PipelineFlags,
    #[command(flatten)]
    rotation: RotationFlags,
    #[command(flatten)]
    counters: CounterFlags,
    #[command(flatten)]
    unrolling: UnrollFlags,
    #[command(flatten)]
    checks: CheckFlags,
    #[command(flatten)]
    pub(crate) reports: ReportFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub(crate) struct PipelineFlags {
    /// The passes to run, such as 'mem2reg,loop(loop-rotate)'
    #[arg(short, long, value_name = "PIPELINE")]
    pub(crate) passes: Option<String>,
    /// Run a standard pipeline: -O0, -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes")]
    pub(crate) level: Option<Level>,
    /// List the passes and exit
    #[arg(long)]
    pub(crate) print_passes: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Rotation")]
struct RotationFlags {
    /// The largest header to copy [default: 16]
    #[arg(long, value_name = "SIZE")]
    rotation_max_header_size: Option<u32>,
    /// Rotate until the latch's exit is a normal one [default: only with -O]
    #[arg(long)]
    loop_rotate_multi: Option<bool>,
    /// Do not copy a header that has a call which may be inlined
    #[arg(long)]
    rotation_prepare_for_lto: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Counters")]
struct CounterFlags {
    /// Which values used after a loop are computed there instead [default: cheap]
    #[arg(long, value_name = "WHICH", value_parser = PossibleValuesParser::new(ExitValues::VARIANTS).try_map(|it| it.parse::<ExitValues>()))]
    replexitval: Option<ExitValues>,
    /// How many simple instructions count as cheap [default: 4]
    #[arg(long, value_name = "COST")]
    scev_cheap_expansion_budget: Option<u32>,
    /// Leave exit tests as they are written
    #[arg(long)]
    disable_lftr: bool,
    /// Widen counters to remove extensions [default: true]
    #[arg(long)]
    indvars_widen_indvars: Option<bool>,
    /// Decide the exit of a loop without effects up front [default: true]
    #[arg(long)]
    indvars_predicate_loops: Option<bool>,
    /// Have print<scalar-evolution> print every instruction's expression [default: true]
    #[arg(long)]
    scalar_evolution_classify_expressions: Option<bool>,
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
struct CheckFlags {
    /// Verify neither the input nor changed functions
    #[arg(long)]
    disable_verify: bool,
    /// Verify after every pass
    #[arg(long)]
    verify_each: bool,
    /// Compare the dominator tree with a fresh one after every pass
    #[arg(long)]
    verify_dom_info: bool,
    /// Compare the loop forest with a fresh one after every pass
    #[arg(long)]
    verify_loop_info: bool,
    /// Check LCSSA form after every loop pass
    #[arg(long)]
    verify_loop_lcssa: bool,
    /// Run each function before and after every pass that changes it, and fail on a difference
    #[arg(long)]
    validate: bool,
    /// Compare what scalar evolution remembers with a fresh analysis after every pass
    #[arg(long)]
    verify_scev: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reports, on standard error")]
pub(crate) struct ReportFlags {
    /// Print each function before these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_name)]
    print_before: Vec<String>,
    /// Print each function after these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_name)]
    print_after: Vec<String>,
    /// Print each function before every pass
    #[arg(long)]
    print_before_all: bool,
    /// Print each function after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print only these functions before and after passes
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Say what the passes whose names match did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<regex_lite::Regex>,
    /// Say why the passes whose names match left a loop alone
    #[arg(long, value_name = "REGEX")]
    pass_remarks_missed: Option<regex_lite::Regex>,
    /// Print the time that each pass took
    #[arg(long)]
    time_passes: bool,
    /// Print how often each pass did what
    #[arg(long)]
    pub(crate) stats: bool,
}

fn level(text: &str) -> Result<Level, &'static str> {
    format!("O{text}").parse().map_err(|_| "the levels are -O0, -O1, -O2, -O3, -Os and -Oz")
}

fn pass_name(name: &str) -> Result<String, String> {
    match gyre::nearest(name, gyre::known_passes().map(|pass| pass.0)) {
        nearest if nearest == name => Ok(name.to_owned()),
        nearest => Err(format!("the nearest known pass is `{nearest}`")),
    }
}

impl Flags {
    /// The parser. As in `opt`, every long boolean flag may be given `=true` or `=false`.
    pub(crate) fn parser() -> clap::Command {
        Self::command().mut_args(|arg: Arg| {
            let is_optional = arg.get_action().takes_values();
            if arg.get_long().is_none()
                || arg.get_value_parser().type_id() != clap::value_parser!(bool).type_id()
            {
                return arg;
            }
            let arg = arg.action(ArgAction::Set).num_args(0..=1).require_equals(true);
            let arg = arg.value_parser(BoolishValueParser::new()).default_missing_value("true");
            let arg = arg.value_name("BOOL").hide_possible_values(true).hide_default_value(true);
            if is_optional { arg } else { arg.default_value("false") }
        })
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        let (flags, rotate) = (&self.rotation, &mut options.rotate);
        rotate.max_header_size = flags.rotation_max_header_size.unwrap_or(rotate.max_header_size);
        rotate.repeats = flags.loop_rotate_multi;
        rotate.prepares_for_lto = flags.rotation_prepare_for_lto;
        let (flags, indvars) = (&self.counters, &mut options.indvars);
        indvars.exit_values = flags.replexitval.unwrap_or(indvars.exit_values);
        indvars.budget = flags.scev_cheap_expansion_budget.unwrap_or(indvars.budget);
        indvars.replaces_tests = !flags.disable_lftr;
        indvars.widens = flags.indvars_widen_indvars.unwrap_or(indvars.widens);
        indvars.predicates = flags.indvars_predicate_loops.unwrap_or(indvars.predicates);
        options.unroll = self.unrolling.options(indvars.budget);
        options.prints_counts_only = flags.scalar_evolution_classify_expressions == Some(false);
        options
    }

    pub(crate) fn settings(&self) -> Settings {
        let (checks, reports) = (&self.checks, &self.reports);
        let dump =
            |all, passes: &[String]| if all { Dump::All } else { Dump::Passes(passes.to_vec()) };
        Settings {
            jobs: self.jobs,
            checks: Checks {
                input_and_output: !checks.disable_verify,
                each_pass: checks.verify_each,
                dominators: checks.verify_dom_info,
                loops: checks.verify_loop_info,
                lcssa: checks.verify_loop_lcssa,
                refinement: checks.validate.then(gyre_interp::Budget::default),
                evolution: checks.verify_scev,
            },
            dump_before: dump(reports.print_before_all, &reports.print_before),
            dump_after: dump(reports.print_after_all, &reports.print_after),
            dump_functions: reports.filter_print_funcs.clone(),
            remarks_done: reports.pass_remarks.clone(),
            remarks_refused: reports.pass_remarks_missed.clone(),
            times_passes: reports.time_passes,
        }
    }
}
