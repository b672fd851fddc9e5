//! The flags that the passes declare, for `clap`.

use crate::Config;
use crate::options::{Field, ValueKind};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, value_parser};

/// Peeling this many iterations is done instead of unrolling, so it would defeat [`UNROLL_COUNT`].
const PEEL_COUNT: &str = "unroll-peel-count";
const UNROLL_COUNT: &str = "unroll-count";

pub(super) fn arguments() -> Vec<Arg> {
    Config::default().flags().map(|(name, field)| argument(name, &field)).collect()
}

fn argument(name: &'static str, field: &Field) -> Arg {
    let mut help = field.help.trim_end_matches('.').replace('`', "");
    if let Some(default) = field.value.text().filter(|it| it != "false") {
        help += &format!(" [default: {default}]");
    }
    let arg = Arg::new(name).long(name).help(help).help_heading(field.section);
    let arg = if name == PEEL_COUNT { arg.conflicts_with(UNROLL_COUNT) } else { arg };
    match field.value.kind() {
        ValueKind::Boolean => arg.value_parser(value_parser!(bool)),
        ValueKind::Number(word) => arg.value_name(word).allow_negative_numbers(true),
        ValueKind::Word(words) => {
            arg.value_name("WHICH").value_parser(PossibleValuesParser::new(words))
        }
    }
}

/// Lets the flags that were given override `config`.
pub(super) fn apply(matches: &ArgMatches, config: &mut Config) -> Result<(), String> {
    for (name, field) in config.flags() {
        let text = match field.value.kind() {
            ValueKind::Boolean => matches.get_one::<bool>(name).map(bool::to_string),
            _ => matches.get_one::<String>(name).cloned(),
        };
        if let Some(text) = text {
            let outcome = field.value.set(Some(&text));
            outcome.map_err(|why| format!("invalid value `{text}` for `-{name}`: {why}"))?;
        } else if name == PEEL_COUNT && matches.contains_id(UNROLL_COUNT) {
            field.value.set(None)?;
        }
    }
    Ok(())
}

/// One line for each flag, with the values that it takes.
pub(super) fn list() -> String {
    let line = |(name, field): (&str, Field)| match field.value.kind() {
        ValueKind::Boolean => format!("  -{name}=true|false\n"),
        ValueKind::Number(_) => format!("  -{name}=N\n"),
        ValueKind::Word(words) => format!("  -{name}={}\n", words.join("|")),
    };
    Config::default().flags().map(line).collect()
}
