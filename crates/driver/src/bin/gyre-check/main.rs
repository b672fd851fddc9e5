//! `gyre-check`: tests whether an optimizer kept the meaning of a module.

mod summary;

use std::error::Error;
use std::io;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use gyre::{CompareSettings, Input, Verified};
use gyre_interp::Budget;
use gyre_ir::Ident;
use indicatif::{ProgressBar, ProgressStyle};

use summary::Summary;

const DIFFERENCE: u8 = 1;
const ERROR: u8 = 2;

/// Runs each function that differs between two LLVM modules on many inputs, and looks for one on
/// which the new function does what the old one does not allow. This is testing, not proof.
#[derive(Parser)]
#[command(name = "gyre-check", version, after_help = include_str!("examples.txt"))]
#[command(override_usage = "gyre-check [OPTIONS] <BEFORE> <AFTER>")]
struct Flags {
    /// The optimizer's input, as assembly or bitcode, or - for standard input
    #[arg(required_unless_present = "completions")]
    before: Option<PathBuf>,
    /// The optimizer's output, or - for standard input
    #[arg(required_unless_present = "completions")]
    after: Option<PathBuf>,
    /// The optimizer looked at one function at a time, so no callee's body can excuse a difference
    #[arg(long, help_heading = "What to compare")]
    local: bool,
    /// Compare only these functions
    #[arg(
        long = "function",
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "What to compare"
    )]
    functions: Vec<String>,
    /// How many inputs to try on each function
    #[arg(long, value_name = "N", default_value = Budget::default().runs.to_string())]
    #[arg(help_heading = "How hard to look")]
    runs: NonZeroU32,
    /// How many instructions the old function may run on one input
    #[arg(long, value_name = "N", default_value = Budget::default().fuel.to_string())]
    #[arg(help_heading = "How hard to look")]
    fuel: NonZeroU64,
    /// Try other inputs
    #[arg(long, value_name = "N", default_value_t = Budget::default().seed)]
    #[arg(help_heading = "How hard to look")]
    seed: u64,
    /// Also list the functions in which no difference was found
    #[arg(short, long)]
    verbose: bool,
    /// How many functions to work on at once [default: the cores available]
    #[arg(short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print a script that completes flags in a shell, and exit
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

fn main() -> ExitCode {
    run(&Flags::parse()).unwrap_or_else(|message| {
        gyre::print_error(&message.to_string());
        ExitCode::from(ERROR)
    })
}

/// An error is the whole message to print.
fn run(flags: &Flags) -> Result<ExitCode, Box<dyn Error>> {
    let cannot_write = |error| format!("error: cannot write the report: {error}");
    if let Some(shell) = flags.completions {
        let script = gyre::completions(shell, Flags::command());
        gyre::write_all(&mut io::stdout(), &script).map_err(cannot_write)?;
        return Ok(ExitCode::SUCCESS);
    }
    let paths = [&flags.before, &flags.after].map(|path| path.as_ref().expect("it is required"));
    if paths.iter().all(|path| path.as_os_str() == "-") {
        return Err("error: only one of the modules can be standard input".into());
    }
    let (before, after) = (Input::read(paths[0], None)?, Input::read(paths[1], None)?);
    let (module, definitions) = (before.document.module(), before.document.definitions().len());
    let [before, after] = [&before, &after]
        .map(|input| Verified::new(&input.document, flags.jobs).map_err(|it| input.locate(it)));
    let (before, after, settings) = (before?, after?, flags.settings());
    if let Some(name) = settings.functions.iter().find(|name| before.definition(name).is_none()) {
        return Err(format!("error: {} does not define @{name}", paths[0].display()).into());
    }
    let (mut summary, mut written) = (Summary::new(flags.verbose), Ok(()));
    let progress =
        progress(if flags.functions.is_empty() { definitions } else { flags.functions.len() });
    let mut print = |text: &str| {
        if written.is_ok() && !text.is_empty() {
            written = progress.suspend(|| gyre::write_all(&mut io::stdout(), text.as_bytes()));
        }
    };
    gyre::compare(before, after, &settings, |name, it| {
        let id = module.find_global(name).expect("the first module defines it");
        print(&summary.add(module.global(id), &it));
        progress.inc(1);
    });
    progress.finish_and_clear();
    print(&summary.to_string());
    written.map_err(cannot_write)?;
    Ok(if summary.has_difference() { ExitCode::from(DIFFERENCE) } else { ExitCode::SUCCESS })
}

/// A bar on standard error, which shows only on a terminal.
fn progress(functions: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("checking {wide_bar} {pos}/{len} functions, {elapsed}");
    ProgressBar::new(functions as u64).with_style(style.expect("the template is valid"))
}

impl Flags {
    fn settings(&self) -> CompareSettings {
        let name =
            |name: &String| name.parse().map_or_else(|_| Ident::from(&**name), Ident::Numbered);
        CompareSettings {
            jobs: self.jobs,
            budget: Budget { seed: self.seed, ..Budget::new(self.runs.get(), self.fuel.get()) },
            is_local: self.local,
            functions: self.functions.iter().map(name).collect(),
        }
    }
}
