//! `cargo xtask manual`: runs the commands that the manual shows, and compares what they print.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and goes on after a final
//! backslash. The lines up to the next command are all that it prints.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::cargo::Profile;
use crate::gyre::GyreOpt;
use crate::paths;
use crate::tally::Tally;
use crate::tool::CommandExt;

/// The commands of each page run in order, in a copy of `examples`.
const PAGES: [&str; 3] = ["README.md", "docs/explaining.md", "docs/toolchains.md"];

#[derive(Debug, PartialEq, Eq)]
struct Step {
    command: String,
    printed: String,
}

pub(crate) fn run(gyre_opt: &GyreOpt) -> Result<()> {
    let program = gyre_opt.locate(Profile::Dev)?;
    let folder = program.parent().context("gyre-opt is in no folder")?;
    let search_path = format!("{}:{}", folder.display(), env::var("PATH")?);
    let mut tally = Tally::default();
    for page in PAGES {
        tally.record(page, &run_page(page, &search_path));
    }
    tally.finish()
}

fn run_page(page: &str, search_path: &str) -> Result<()> {
    let steps = steps(&fs::read_to_string(paths::root().join(page))?);
    ensure!(!steps.is_empty(), "the page shows no command");
    let scratch = tempfile::tempdir()?;
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(paths::root().join("examples/.")).arg(scratch.path()).run()?;
    for Step { command, printed } in steps {
        let mut shell = Command::new("bash");
        shell.current_dir(&scratch).env("PATH", search_path).args(["-o", "pipefail", "-c"]);
        let script = format!("{{ {command}\n}} 2>&1 || echo \"exit status $?\"");
        let actual = shell.arg(script).read()?;
        ensure!(actual == printed, "$ {command}\nthe page shows:\n{printed}it prints:\n{actual}");
    }
    Ok(())
}

/// The lines of a page's code blocks in one language.
pub(crate) fn code_lines<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
        .flat_map(str::lines)
}

fn steps(page: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for line in code_lines(page, "console") {
        match (line.strip_prefix("$ "), steps.last_mut()) {
            (Some(command), _) => {
                steps.push(Step { command: command.into(), printed: String::new() })
            }
            (None, Some(step)) if step.command.ends_with('\\') => {
                step.command += &format!("\n{line}")
            }
            (None, Some(step)) => step.printed += &format!("{line}\n"),
            (None, None) => {}
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_only_console_blocks() {
        let page = "```sh\n$ no\n```\n```console\n$ a \\\n  b\n$ c\none\ntwo\n```\ntext\n";
        let step = |command: &str, printed: &str| Step {
            command: command.into(),
            printed: printed.into(),
        };
        assert_eq!(steps(page), [step("a \\\n  b", ""), step("c", "one\ntwo\n")]);
    }
}
