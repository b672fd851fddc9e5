//! `gyre-opt`: reads LLVM assembly, runs passes, and writes it again.

mod args;
mod output;
mod spelling;
mod unroll_args;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::FromArgMatches;
use gyre::{Input, PassKind, Pipeline, known_passes, write_all};

use args::Flags;
use output::Output;

fn main() -> ExitCode {
    let Err(message) = run() else { return ExitCode::SUCCESS };
    _ = writeln!(io::stderr(), "{}", message.trim_end());
    ExitCode::FAILURE
}

/// An error is the whole message to print.
fn run() -> Result<(), String> {
    let mut parser = Flags::parser();
    let (words, pass_flags) =
        spelling::normalize(&mut parser, std::env::args_os()).map_err(complain)?;
    let flags = match parser.try_get_matches_from(words).and_then(|it| Flags::from_arg_matches(&it))
    {
        Ok(flags) => flags,
        Err(error) if error.use_stderr() => return Err(error.to_string()),
        Err(help) => return print(&help.to_string()),
    };
    if flags.pipeline.print_passes {
        return print(&pass_list());
    }
    let pipeline = pipeline(&flags, &pass_flags)?;
    let input = Input::read(&flags.input, flags.mtriple.clone())?;
    let cannot_write =
        |error: io::Error| complain(format!("cannot write {}: {error}", flags.output.display()));
    let mut output = (!flags.disable_output)
        .then(|| Output::open(&flags.output))
        .transpose()
        .map_err(cannot_write)?;
    let settings = flags.settings();
    let report = gyre::optimize(
        &input.document,
        &pipeline,
        &settings,
        output.as_mut().map(Output::writer),
        &mut io::stderr(),
    );
    let report = report.map_err(|error| input.describe(&error))?;
    output.map(Output::commit).transpose().map_err(cannot_write)?;
    if settings.times_passes {
        _ = write!(io::stderr(), "{}", report.times);
    }
    if flags.reports.stats {
        _ = write!(io::stderr(), "{}", report.statistics_table());
    }
    // Freeing a large module takes time that the operating system will not need.
    std::mem::forget(input);
    Ok(())
}

fn pipeline(flags: &Flags, pass_flags: &[String]) -> Result<Pipeline, String> {
    match (flags.pipeline.level, &flags.pipeline.passes, pass_flags) {
        (Some(level), _, []) => Ok(Pipeline::of_level(level, &flags.options())),
        (None, Some(passes), []) => Pipeline::parse(passes, &flags.options()).map_err(complain),
        (None, None, _) => {
            Pipeline::parse(&pass_flags.join(","), &flags.options()).map_err(complain)
        }
        (.., [first, ..]) => {
            Err(complain(format!("`-{first}` cannot be combined with `-passes` or `-O`")))
        }
    }
}

fn pass_list() -> String {
    let sections = [
        ("Function passes", PassKind::Function),
        ("Loop passes", PassKind::Loop),
        ("Printers and verifiers", PassKind::Inspection),
    ];
    let section = |(title, kind)| {
        let lines = known_passes().filter(|pass| pass.1 == kind).map(|(name, _, parameters)| {
            match parameters {
                [] => format!("  {name}\n"),
                _ => format!("  {name}<{}>\n", parameters.join(";")),
            }
        });
        format!("{title}:\n{}", lines.collect::<String>())
    };
    sections.map(section).concat()
}

fn print(text: &str) -> Result<(), String> {
    write_all(&mut io::stdout(), text.as_bytes()).map_err(complain)
}

fn complain(error: impl std::fmt::Display) -> String {
    format!("error: {error}")
}
