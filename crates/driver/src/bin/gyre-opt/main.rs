//! `gyre-opt`: reads an LLVM module, runs passes, and writes it again.

mod args;
mod pass_flags;
mod spelling;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use gyre::{Config, ConfigError, PassKind, Target, known_passes, write_all};

use args::OptFlags;

fn main() -> ExitCode {
    run().unwrap_or_else(|message| {
        gyre::print_error(&message);
        ExitCode::FAILURE
    })
}

/// An error is the whole message to print.
fn run() -> Result<ExitCode, String> {
    let mut parser = OptFlags::parser();
    let (words, named_passes) =
        spelling::normalize(&mut parser, std::env::args_os()).map_err(complain)?;
    let matches = match parser.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(stop) if gyre::print_usage(&stop) => return Ok(ExitCode::SUCCESS),
        Err(_) => return Ok(ExitCode::FAILURE),
    };
    let flags = OptFlags::from_arg_matches(&matches).map_err(|error| error.to_string())?;
    if let Some(shell) = flags.completions {
        return print(&gyre::completions(shell, OptFlags::parser()));
    } else if flags.pipeline.print_passes {
        return print(pass_list().as_bytes());
    }
    let config = config(&flags, &named_passes, &matches)?;
    let pipeline = config.pipeline().map_err(complain)?;
    if flags.pipeline.print_config {
        return print(config.to_ron().as_bytes());
    }
    for warning in flags.warnings(&pipeline) {
        _ = writeln!(io::stderr(), "warning: {warning}");
    }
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
    flags: &OptFlags,
    named_passes: &[String],
    matches: &ArgMatches,
) -> Result<Config, String> {
    let mut config = match &flags.pipeline.config {
        Some(path) => read_ron(path, Config::from_ron)?,
        None => Config::default(),
    };
    pass_flags::apply(matches, &mut config).map_err(complain)?;
    config.mtriple = flags.target.mtriple.clone().or(config.mtriple);
    config.processor.cpu = flags.target.mcpu.clone().or(config.processor.cpu);
    if config.processor.cpu.as_deref() == Some("native") {
        return Err(complain("Gyre does not detect the host's processor; give -mcpu its name"));
    }
    if !flags.target.mattr.is_empty() {
        config.processor.features.clone_from(&flags.target.mattr);
    }
    if let Some(path) = &flags.target.target_file {
        config.target = Some(read_ron(path, Target::from_ron)?);
    }
    match (flags.pipeline.level, &flags.pipeline.passes, named_passes) {
        (None, None, []) => {}
        (Some(level), _, []) => config.set_passes(format!("default<{level:?}>")),
        (None, Some(passes), []) => config.set_passes(passes.clone()),
        (None, None, _) => config.set_passes(named_passes.join(",")),
        (.., [first, ..]) => {
            return Err(complain(format!("`-{first}` cannot be combined with `-passes` or `-O`")));
        }
    }
    Ok(config)
}

fn read_ron<T>(path: &Path, parse: fn(&str) -> Result<T, ConfigError>) -> Result<T, String> {
    let text = gyre::read_text(path).map_err(|error| error.to_string())?;
    parse(&text).map_err(|ConfigError { line, column, message }| {
        format!("{}:{line}:{column}: error: {message}", path.display())
    })
}

fn pass_list() -> String {
    let mut list = String::new();
    for (title, kind) in [
        ("Module passes", PassKind::Module),
        ("Call-graph passes", PassKind::CallGraph),
        ("Function passes", PassKind::Function),
        ("Loop passes", PassKind::Loop),
        ("Printers and verifiers", PassKind::Inspection),
    ] {
        list += &format!("{title}:\n");
        for pass in known_passes().filter(|pass| pass.kind == kind) {
            list += &match pass.parameters().join(";").as_str() {
                "" => format!("  {}\n", pass.name),
                parameters => format!("  {}<{parameters}>\n", pass.name),
            };
        }
    }
    list + "Flags of passes:\n" + &pass_flags::list()
}

fn print(text: &[u8]) -> Result<ExitCode, String> {
    write_all(&mut io::stdout(), text).map(|()| ExitCode::SUCCESS).map_err(complain)
}

fn complain(error: impl std::fmt::Display) -> String {
    format!("error: {error}")
}
