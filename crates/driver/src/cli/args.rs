//! The flags of `gyre-opt`. The passes declare their own.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{
    Checks, Config, Job, Level, PassChoice, Pipeline, PipelineError, RemarkFile, RemarkFormat,
    Settings, Stories,
};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, CommandFactory, Parser};
use clap_complete::Shell;
use gyre_report::Sources;
use regex_lite::Regex;

use super::pass_flags;

const ABOUT: &str = "A loop optimizer for LLVM IR, with the command line of opt";

#[derive(Parser)]
#[command(name = "gyre-opt", version, args_override_self = true, after_help = include_str!("examples.txt"))]
#[group(skip)]
pub(super) struct OptFlags {
    /// LLVM assembly or bitcode, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write: bitcode if it ends in .bc, else assembly. A file is replaced only on success
    #[arg(short, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    /// Write assembly, whatever the file is called
    #[arg(short = 'S')]
    assembly: bool,
    /// Write bitcode, whatever the file is called, and even to a terminal. -S overrides this
    #[arg(short = 'f')]
    forces_bitcode: bool,
    /// Write no module
    #[arg(long)]
    disable_output: bool,
    /// How many functions to work on at once [default: the cores available]
    #[arg(short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Print a script that completes flags in a shell, and exit
    #[arg(long, value_name = "SHELL")]
    pub(super) completions: Option<Shell>,
    #[command(flatten)]
    pub(super) pipeline: PipelineFlags,
    #[command(flatten)]
    explaining: ExplainFlags,
    #[command(flatten)]
    pub(super) watching: WatchFlags,
    #[command(flatten)]
    checks: CheckFlags,
    #[command(flatten)]
    pub(super) target: TargetFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Target")]
#[group(skip)]
pub(super) struct TargetFlags {
    /// Override the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    pub(super) mtriple: Option<String>,
    /// The target-cpu of each function that has none
    #[arg(long, value_name = "CPU")]
    pub(super) mcpu: Option<String>,
    /// Append these to each function's target-features, such as +avx2,-fma
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', allow_hyphen_values = true)]
    pub(super) mattr: Vec<String>,
    /// A target in RON, instead of the one that the triple names
    #[arg(long, value_name = "FILE")]
    pub(super) target_file: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
#[group(skip)]
pub(super) struct PipelineFlags {
    /// The passes to run, such as 'mem2reg,loop(loop-rotate)'
    #[arg(short, long, value_name = "PIPELINE")]
    pub(super) passes: Option<String>,
    /// Run a standard pipeline: -O0, -O1, -O2, -O3, -Os or -Oz
    #[arg(short = 'O', value_name = "LEVEL", value_parser = level, conflicts_with = "passes")]
    pub(super) level: Option<Level>,
    /// Take the pipeline, its options and the target from a RON file. Flags override it
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Print the configuration in force, and exit
    #[arg(long)]
    pub(super) print_config: bool,
    /// List the passes and exit
    #[arg(long)]
    pub(super) print_passes: bool,
}

#[derive(Args)]
#[command(next_help_heading = "What became of each loop")]
#[group(skip)]
struct ExplainFlags {
    /// Print what became of each loop, what remains in it, and what is in the way of more
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true, default_missing_value = "outcomes")]
    explain: Option<Explanation>,
    /// Write that as a web page, with each loop's IR and graph before and after
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Explain, print, draw and debug only these functions, by symbol or demangled name
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Say what the passes whose names match did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<Regex>,
    /// Say why the passes whose names match left a loop alone
    #[arg(long, value_name = "REGEX")]
    pass_remarks_missed: Option<Regex>,
    /// Say what the passes whose names match found; scalar-evolution gives trip counts
    #[arg(long, value_name = "REGEX")]
    pass_remarks_analysis: Option<Regex>,
    /// Write all three kinds of remark to a file
    #[arg(long, value_name = "FILE")]
    pass_remarks_output: Option<PathBuf>,
    /// Write only those of the passes whose names match
    #[arg(long, value_name = "REGEX", requires = "pass_remarks_output")]
    pass_remarks_filter: Option<Regex>,
    /// The format of that file: yaml, the default, or ron
    #[arg(
        long,
        value_name = "FORMAT",
        requires = "pass_remarks_output",
        hide_possible_values = true
    )]
    pass_remarks_format: Option<RemarkFormat>,
}

#[derive(Args)]
#[command(next_help_heading = "Watching the passes")]
#[group(skip)]
pub(super) struct WatchFlags {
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
    /// Print the debug log of every pass
    #[arg(long)]
    debug: bool,
    /// Print the debug log of these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', value_parser = pass_name)]
    debug_only: Vec<String>,
    /// Have dot-cfg write PREFIX.FUNCTION.dot [default: no prefix]
    #[arg(long, value_name = "PREFIX")]
    cfg_dot_filename_prefix: Option<PathBuf>,
    /// Print the time that each pass took
    #[arg(long)]
    time_passes: bool,
    /// Print how often each pass did what
    #[arg(long)]
    pub(super) stats: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
#[group(skip)]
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
    /// Run each function before and after the passes, and name one that changed what it does
    #[arg(long)]
    validate: bool,
    /// Compare what scalar evolution remembers with a fresh analysis after every pass
    #[arg(long)]
    verify_scev: bool,
}

fn level(text: &str) -> Result<Level, &'static str> {
    format!("O{text}").parse().map_err(|_| "the levels are -O0, -O1, -O2, -O3, -Os and -Oz")
}

fn pass_name(name: &str) -> Result<String, PipelineError> {
    if !crate::known_passes().any(|pass| pass.name == name) {
        return Err(PipelineError::unknown_pass(name));
    }
    Ok(name.to_owned())
}

impl OptFlags {
    /// The parser. As in `opt`, every long boolean flag may be given `=true` or `=false`.
    pub(super) fn parser() -> clap::Command {
        let command =
            Self::command().args(pass_flags::arguments()).about(ABOUT).max_term_width(120);
        command.mut_args(|arg: Arg| {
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

    /// Whether they leave the module's files to a wrapper, and let it be optimized.
    pub(super) fn suits_a_build(&self) -> bool {
        let names_files = self.input.as_os_str() != "-" || self.output.as_os_str() != "-";
        let prints_instead =
            self.completions.is_some() || self.pipeline.print_passes || self.pipeline.print_config;
        !(names_files || self.forces_bitcode || self.disable_output || prints_instead)
    }

    /// Says which flags can have no effect.
    pub(super) fn warnings(&self, pipeline: &Pipeline) -> impl Iterator<Item = &'static str> {
        let warnings = [
            (
                self.disable_output && self.output.as_os_str() != "-",
                "-o has no effect with -disable-output",
            ),
            (
                self.watching.cfg_dot_filename_prefix.is_some() && !pipeline.draws(),
                "-cfg-dot-filename-prefix has no effect without the pass dot-cfg or dot-cfg-only",
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }

    pub(super) fn job(&self, config: &Config) -> Job {
        let flags = &self.explaining;
        let remarks = flags.pass_remarks_output.clone().map(|path| RemarkFile {
            path,
            format: flags.pass_remarks_format.unwrap_or_default(),
            filter: flags.pass_remarks_filter.clone(),
        });
        Job {
            input: self.input.clone(),
            other_inputs: self
                .pipeline
                .config
                .iter()
                .chain(&self.target.target_file)
                .cloned()
                .collect(),
            processor: config.processor.clone(),
            triple: config.mtriple.clone(),
            output: (!self.disable_output).then(|| self.output.clone()),
            writes_bitcode: !self.assembly
                && (self.forces_bitcode || self.output.extension().is_some_and(|it| it == "bc")),
            remarks,
            page: flags.report.clone(),
            graph_prefix: self.watching.cfg_dot_filename_prefix.clone().unwrap_or_default(),
            is_last: true,
        }
    }

    pub(super) fn settings(&self) -> Settings {
        let Self { checks, explaining, watching, .. } = self;
        let dump = |all, passes: &[String]| {
            if all { PassChoice::All } else { PassChoice::Passes(passes.to_vec()) }
        };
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
            dump_before: dump(watching.print_before_all, &watching.print_before),
            dump_after: dump(watching.print_after_all, &watching.print_after),
            watched_functions: explaining.filter_print_funcs.clone(),
            remarks_done: explaining.pass_remarks.clone(),
            remarks_refused: explaining.pass_remarks_missed.clone(),
            remarks_analysis: explaining.pass_remarks_analysis.clone(),
            explains: explaining.explain.is_some(),
            explains_all: explaining.explain == Some(Explanation::All),
            sources: Sources::new(read_source),
            stories: Stories::None,
            debug: dump(watching.debug && watching.debug_only.is_empty(), &watching.debug_only),
            times_passes: watching.time_passes,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Explanation {
    /// Each loop's outcome, and the one thing in its way
    Outcomes,
    /// Also what each pass did, and why not more
    All,
}

/// A file that debug information names. That could be a device or a pipe, which is not opened.
fn read_source(path: &std::path::Path) -> Option<String> {
    path.is_file().then(|| crate::read_text(path).ok())?
}
