//! The passes and flags that a `gyre-opt` has, from its `--print-passes`.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tool::CommandExt;

#[derive(Default)]
pub(crate) struct Registry {
    /// Without printers and verifiers.
    pub(crate) passes: Vec<RegisteredPass>,
    /// Each flag with its dash, and the values that it takes. `N` is any number.
    pub(crate) flags: Vec<(String, Vec<String>)>,
}

pub(crate) struct RegisteredPass {
    pub(crate) name: String,
    pub(crate) is_loop_pass: bool,
    pub(crate) parameters: Vec<String>,
}

impl Registry {
    pub(crate) fn of(gyre_opt: &Path) -> Result<Self> {
        let registry = Self::parse(&Command::new(gyre_opt).arg("--print-passes").read()?);
        ensure!(!registry.passes.is_empty(), "{} lists no pass", gyre_opt.display());
        Ok(registry)
    }

    fn parse(listing: &str) -> Self {
        let (mut registry, mut heading) = (Self::default(), "");
        let split = |text: &str, mark| text.split_terminator(mark).map(String::from).collect();
        for line in listing.lines() {
            let Some(entry) = line.strip_prefix("  ") else {
                heading = line;
                continue;
            };
            if heading == "Flags of passes:" {
                let (flag, values) = entry.split_once('=').unwrap_or((entry, ""));
                registry.flags.push((flag.to_owned(), split(values, '|')));
            } else if heading.ends_with(" passes:") {
                let (name, parameters) = entry.split_once('<').unwrap_or((entry, ""));
                registry.passes.push(RegisteredPass {
                    name: name.to_owned(),
                    is_loop_pass: heading == "Loop passes:",
                    parameters: split(parameters.trim_end_matches('>'), ';'),
                });
            }
        }
        registry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_passes_and_flags_but_no_printers() {
        let Registry { passes, flags } = Registry::parse(
            "Function passes:\n  dce\nLoop passes:\n  licm<a;b=N>\n\
             Printers and verifiers:\n  verify\nFlags of passes:\n  -x=true|false\n",
        );
        let passes: Vec<_> =
            passes.iter().map(|it| (&*it.name, it.is_loop_pass, it.parameters.join(" "))).collect();
        assert_eq!(passes, [("dce", false, String::new()), ("licm", true, "a b=N".into())]);
        assert_eq!(flags, [("-x".into(), vec!["true".into(), "false".into()])]);
    }
}
