//! `gyre-check`: tests whether an optimizer kept the meaning of a module.

mod summary;

use std::io::{self, Write};
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use gyre::{CompareSettings, Input, Verified};
use gyre_interp::Budget;
use gyre_ir::Ident;

use summary::Summary;

const DIFFERENCE: u8 = 1;
const ERROR: u8 = 2;

/// Runs each function that differs between two LLVM modules on many inputs, and looks for one on
/// which the new function does what the old one does not allow. This is testing, not proof.
#[derive(Parser)]
#[command(name = "gyre-check", version)]
#[command(
    after_help = "Exits with 0 if it found no difference, 1 if it found one, and 2 on an error."
)]
struct Flags {
    /// The optimizer's input, or - for standard input
    before: PathBuf,
    /// The optimizer's output, or - for standard input
    after: PathBuf,
    /// The optimizer looked at one function at a time, so no callee's body can excuse a difference
    #[arg(long)]
    local: bool,
    /// Compare only these functions
    #[arg(long = "function", value_name = "NAMES", value_delimiter = ',')]
    functions: Vec<String>,
    /// How many inputs to try on each function
    #[arg(long, value_name = "N", default_value = Budget::default().runs.to_string())]
    runs: NonZeroU32,
    /// How many instructions the old function may run on one input
    #[arg(long, value_name = "N", default_value = Budget::default().fuel.to_string())]
    fuel: NonZeroU64,
    /// Try other inputs
    #[arg(long, value_name = "N", default_value_t = Budget::default().seed)]
    seed: u64,
    /// Also list the functions in which no difference was found
    #[arg(short, long)]
    verbose: bool,
    /// How many functions to work on at once [default: the cores available]
    #[arg(short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    run(&Flags::parse()).unwrap_or_else(|message| {
        _ = writeln!(io::stderr(), "{}", message.trim_end());
        ExitCode::from(ERROR)
    })
}

/// An error is the whole message to print.
fn run(flags: &Flags) -> Result<ExitCode, String> {
    if [&flags.before, &flags.after].iter().all(|path| path.as_os_str() == "-") {
        return Err("error: only one of the modules can be standard input".into());
    }
    let (before, after) = (Input::read(&flags.before, None)?, Input::read(&flags.after, None)?);
    let [before, after] = [&before, &after]
        .map(|input| Verified::new(&input.document, flags.jobs).map_err(|it| input.describe(&it)));
    let (before, after, settings) = (before?, after?, flags.settings());
    if let Some(name) = settings.functions.iter().find(|name| before.definition(name).is_none()) {
        return Err(format!("error: {} does not define @{name}", flags.before.display()));
    }
    let (mut summary, mut written) = (Summary::new(flags.verbose), Ok(()));
    let mut print = |text: &str| {
        if written.is_ok() {
            written = gyre::write_all(&mut io::stdout(), text.as_bytes());
        }
    };
    gyre::compare(before, after, &settings, |name, it| print(&summary.add(name, &it)));
    print(&summary.to_string());
    written.map_err(|error| format!("error: cannot write the report: {error}"))?;
    Ok(if summary.has_difference() { ExitCode::from(DIFFERENCE) } else { ExitCode::SUCCESS })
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
