//! `gyre-opt`: reads an LLVM module, runs passes, and writes it again.

mod args;
mod spelling;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use gyre::{Config, PassKind, known_passes, write_all};

use args::Flags;

fn main() -> ExitCode {
    run().unwrap_or_else(|message| {
        gyre::print_error(&message);
        ExitCode::FAILURE
    })
}

/// An error is the whole message to print.
fn run() -> Result<ExitCode, String> {
    let mut parser = Flags::parser();
    let (words, pass_flags) =
        spelling::normalize(&mut parser, std::env::args_os()).map_err(complain)?;
    let mut matches = match parser.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(stop) if gyre::print_usage(&stop) => return Ok(ExitCode::SUCCESS),
        Err(_) => return Ok(ExitCode::FAILURE),
    };
    let flags = Flags::from_arg_matches_mut(&mut matches).map_err(|error| error.to_string())?;
    if let Some(shell) = flags.completions {
        return print(&gyre::completions(shell, Flags::parser()));
    } else if flags.pipeline.print_passes {
        return print(pass_list().as_bytes());
    }
    let config = config(&flags, &pass_flags, &mut matches)?;
    let pipeline = config.pipeline().map_err(complain)?;
    if flags.pipeline.print_config {
        return print(config.to_ron().as_bytes());
    }
    flags.warnings(&pipeline).for_each(|warning| _ = writeln!(io::stderr(), "warning: {warning}"));
    let settings = flags.settings();
    let job = flags.job(&config);
    if job.writes_files(&pipeline) {
        // Without a thread to spare, the run is still worth doing.
        _ = gyre::remove_drafts_on_signal();
    }
    let report = job.run(&pipeline, &settings, &mut io::stderr());
    let report = report.map_err(|error| error.to_string())?;
    if settings.times_passes {
        _ = write!(io::stderr(), "{}", report.times);
    }
    if flags.watching.stats {
        _ = write!(io::stderr(), "{}", report.statistics_table());
    }
    Ok(ExitCode::SUCCESS)
}

/// The configuration in force: the file's, then what flags override.
fn config(
    flags: &Flags,
    pass_flags: &[String],
    matches: &mut ArgMatches,
) -> Result<Config, String> {
    let mut config = flags.pipeline.config.as_deref().map_or(Ok(Config::default()), read_config)?;
    config.apply_flags(matches).map_err(|error| error.to_string())?;
    match (flags.pipeline.level, &flags.pipeline.passes, pass_flags) {
        (None, None, []) => {}
        (Some(level), _, []) => config.set_passes(format!("default<{level:?}>")),
        (None, Some(passes), []) => config.set_passes(passes.clone()),
        (None, None, _) => config.set_passes(pass_flags.join(",")),
        (.., [first, ..]) => {
            return Err(complain(format!("`-{first}` cannot be combined with `-passes` or `-O`")));
        }
    }
    Ok(config)
}

fn read_config(path: &Path) -> Result<Config, String> {
    let name = path.display();
    let text = gyre::read_text(path).map_err(|error| error.to_string())?;
    Config::from_ron(&text).map_err(|error| {
        format!("{name}:{}:{}: error: {}", error.line, error.column, error.message)
    })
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

fn print(text: &[u8]) -> Result<ExitCode, String> {
    write_all(&mut io::stdout(), text).map(|()| ExitCode::SUCCESS).map_err(complain)
}

fn complain(error: impl std::fmt::Display) -> String {
    format!("error: {error}")
}
