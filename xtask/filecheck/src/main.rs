//! LLVM's FileCheck command line on top of `litcheck-filecheck`.
//!
//! This is a package of its own so that only `cargo xtask lit` waits for that library to compile.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, fs, io};

use clap::Parser;
use litcheck_filecheck::litcheck::Symbol;
use litcheck_filecheck::litcheck::diagnostics::{
    DiagResult, FileName, Report, SourceFile, SourceLanguage,
};
use litcheck_filecheck::{Config, Options, Test, expr::CliVariable};

/// Checks standard input against the directives in a file.
#[derive(Parser)]
#[command(name = "FileCheck")]
struct Arguments {
    /// The file that holds the directives.
    check_file: PathBuf,
    /// Check this file instead of standard input.
    #[arg(long)]
    input_file: Option<PathBuf>,
    /// Obey these prefixes instead of CHECK.
    #[arg(long, alias = "check-prefix", value_delimiter = ',')]
    check_prefixes: Vec<String>,
    /// Forbid a pattern between all other matches.
    #[arg(long)]
    implicit_check_not: Vec<String>,
    /// Define a variable.
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    variables: Vec<CliVariable>,
    /// Accept empty input.
    #[arg(long)]
    allow_empty: bool,
    /// Accept a prefix that no directive has.
    #[arg(long)]
    allow_unused_prefixes: bool,
    /// Require each pattern to match a whole line.
    #[arg(long)]
    match_full_lines: bool,
    /// Match spaces and tabs exactly.
    #[arg(long)]
    strict_whitespace: bool,
}

fn main() -> ExitCode {
    match check(Arguments::parse_from(env::args().map(with_two_dashes))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(report) => {
            eprintln!("{report:?}");
            ExitCode::FAILURE
        }
    }
}

/// LLVM's tools take a long option with one dash or two.
fn with_two_dashes(argument: String) -> String {
    match argument.as_bytes() {
        [b'-', b'a'..=b'z', b'a'..=b'z', ..] => format!("-{argument}"),
        _ => argument,
    }
}

fn check(arguments: Arguments) -> DiagResult<()> {
    let symbols = |texts: &[String]| texts.iter().map(Symbol::intern).collect();
    let options = Options {
        check_prefixes: symbols(&arguments.check_prefixes),
        implicit_check_not: symbols(&arguments.implicit_check_not),
        variables: arguments.variables,
        allow_empty: arguments.allow_empty,
        allow_unused_prefixes: arguments.allow_unused_prefixes,
        match_full_lines: arguments.match_full_lines,
        strict_whitespace: arguments.strict_whitespace,
        ..Options::default()
    };
    options.validate()?;
    let config = Config { options, ..Config::default() };
    let checks = load(&config, Some(&arguments.check_file), |text| {
        text.lines().map(|line| respace_directive(line, &config.options) + "\n").collect()
    })?;
    let input = load(&config, arguments.input_file.as_deref(), |text| text)?;
    Test::new(checks, &config).verify(input).map(drop)
}

/// Reads a file, or else standard input.
fn load(
    config: &Config,
    path: Option<&Path>,
    adapt: impl FnOnce(String) -> String,
) -> DiagResult<Arc<SourceFile>> {
    let (name, text) = match path {
        Some(path) => (path.display().to_string(), fs::read_to_string(path)),
        None => ("<stdin>".to_owned(), io::read_to_string(io::stdin())),
    };
    let text = text.map_err(|error| Report::msg(format!("cannot read {name}: {error}")))?;
    let text = if config.options.strict_whitespace { text } else { squeeze_blanks(&text) };
    Ok(config.source_manager().load(SourceLanguage::Unknown, FileName::from(name), adapt(text)))
}

/// Puts `; ` in place of whatever stands before a directive. The library would silently skip
/// `;CHECK:`, and a directive with only blanks before it.
fn respace_directive(line: &str, options: &Options) -> String {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let prefixes = options.check_prefixes().iter().chain(&options.comment_prefixes);
    let start = prefixes
        .flat_map(|prefix| line.match_indices(prefix.as_str()))
        .filter(|&(at, prefix)| line[at + prefix.len()..].starts_with([':', '-', '{']))
        .map(|(at, _)| at)
        .filter(|&at| !line[..at].ends_with(in_word))
        .min();
    start.map_or_else(|| line.to_owned(), |at| format!("; {}", &line[at..]))
}

/// Turns each run of spaces and tabs into one space, which the library leaves to its caller.
fn squeeze_blanks(text: &str) -> String {
    let mut characters: Vec<char> = text.replace('\t', " ").chars().collect();
    characters.dedup_by(|next, previous| *next == ' ' && *previous == ' ');
    characters.into_iter().collect()
}
