//! `gyre-opt`: reads an LLVM module, runs passes, and writes it again.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};

use super::args::OptFlags;
use super::{complain, pass_flags, spelling};
use crate::{Config, ConfigError, Job, PassKind, Target, heap, known_passes, write_all};

/// Runs `gyre-opt`. An error is the whole message to print.
pub fn opt() -> Result<ExitCode, String> {
    heap::map_large_blocks();
    let (matches, named_passes) = parse(std::env::args_os())?;
    let matches = match matches {
        Ok(matches) => matches,
        Err(stop) if crate::print_usage(&stop) => return Ok(ExitCode::SUCCESS),
        Err(_) => return Ok(ExitCode::FAILURE),
    };
    let flags = OptFlags::from_arg_matches(&matches).map_err(|error| error.to_string())?;
    if let Some(shell) = flags.completions {
        return print(&crate::completions(shell, OptFlags::parser()));
    } else if flags.pipeline.print_passes {
        return print(pass_list().as_bytes());
    }
    let config = config(&flags, &named_passes, &matches)?;
    if flags.pipeline.print_config {
        config.pipeline().map_err(complain)?;
        return print(config.to_ron().as_bytes());
    }
    run(&flags, &config, &flags.job(&config), None, &mut io::stderr()).map(|()| ExitCode::SUCCESS)
}

/// What `clap` makes of a command line, and the passes that it names as flags.
pub(super) fn parse(
    words: impl Iterator<Item = OsString>,
) -> Result<(clap::error::Result<ArgMatches>, Vec<String>), String> {
    let mut parser = OptFlags::parser();
    let (words, named_passes) = spelling::normalize(&mut parser, words).map_err(complain)?;
    Ok((parser.try_get_matches_from(words), named_passes))
}

/// Does the job. `source` names what the module was compiled from.
pub(super) fn run(
    flags: &OptFlags,
    config: &Config,
    job: &Job,
    source: Option<&str>,
    log: &mut (dyn Write + Send),
) -> Result<(), String> {
    let pipeline = config.pipeline().map_err(complain)?;
    for warning in flags.warnings(&pipeline) {
        _ = writeln!(log, "warning: {warning}");
    }
    let settings = flags.settings();
    if job.writes_files(&pipeline) {
        // Without a thread to spare, the run is still worth doing.
        _ = crate::remove_drafts_on_signal();
    }
    let report = job.run_as(source, &pipeline, &settings, log);
    let report = report.map_err(|error| error.to_string())?;
    if settings.times_passes {
        _ = write!(log, "{}", report.times);
    }
    if flags.watching.stats {
        _ = write!(log, "{}", report.statistics_table());
    }
    Ok(())
}

/// The configuration in force: the file's, then what flags override.
pub(super) fn config(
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
    let text = crate::read_text(path).map_err(|error| error.to_string())?;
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
