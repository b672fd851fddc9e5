//! Runs a test's commands in `sh`.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::pipeline;
use super::script::RunLine;

const PRELUDE: &str = include_str!("prelude.sh");

/// A folder of links that give the programs under test the names that RUN lines use.
pub(super) struct Toolbox(TempDir);

impl Toolbox {
    pub(super) fn new(programs: &[(&str, &Path)]) -> Result<Toolbox> {
        let folder = TempDir::new()?;
        for (name, program) in programs {
            symlink(program, folder.path().join(name))?;
        }
        Ok(Toolbox(folder))
    }

    fn search_path(&self) -> Result<OsString> {
        let rest = env::var_os("PATH").unwrap_or_default();
        Ok(env::join_paths(iter::once(self.0.path().to_owned()).chain(env::split_paths(&rest)))?)
    }
}

/// The setting for one pass over a test's RUN lines, which share an empty working folder.
pub(super) struct Shell<'a> {
    test: &'a Path,
    toolbox: &'a Toolbox,
    folder: TempDir,
}

impl<'a> Shell<'a> {
    /// `test` is an absolute path.
    pub(super) fn new(test: &'a Path, toolbox: &'a Toolbox) -> Result<Shell<'a>> {
        Ok(Shell { test, toolbox, folder: TempDir::new()? })
    }

    /// Runs a command and returns its standard output.
    pub(super) fn run(&self, run: &RunLine) -> Result<String> {
        let command = self.substitute(&run.command)?;
        let pipe_failures = tempfile::NamedTempFile::new()?;
        let output = Command::new("sh")
            .arg("-c")
            .arg(format!("{PRELUDE}\n{}", pipeline::guard(&command)))
            .current_dir(self.folder.path())
            .env("PATH", self.toolbox.search_path()?)
            .env("PIPE_FAILURES", pipe_failures.path())
            .output()
            .context("cannot start sh")?;
        let pipe_failures = fs::read_to_string(pipe_failures)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success() && pipe_failures.is_empty(),
            "line {}: {command}\n{stdout}{}{pipe_failures}{}",
            run.line,
            String::from_utf8_lossy(&output.stderr),
            output.status,
        );
        Ok(stdout.into_owned())
    }

    /// Expands `%s`, `%S`, `%t` and `%%`. A longer word, such as the value `%sum`, is kept.
    fn substitute(&self, command: &str) -> Result<String> {
        let mut expanded = String::new();
        let mut rest = command;
        while let Some((before, after)) = rest.split_once('%') {
            expanded += before;
            let word = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            rest = if let Some(path) = self.path_for(word) {
                expanded += &shlex::try_quote(&path.to_string_lossy())?;
                &after[word.len()..]
            } else {
                expanded.push('%');
                after.strip_prefix('%').unwrap_or(after)
            };
        }
        Ok(expanded + rest)
    }

    fn path_for(&self, word: &str) -> Option<PathBuf> {
        match word {
            "s" => Some(self.test.to_owned()),
            "S" => self.test.parent().map(Path::to_owned),
            "t" => Some(self.folder.path().join("tmp")),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(command: &str) -> Result<String> {
        let toolbox = Toolbox::new(&[]).unwrap();
        let shell = Shell::new(Path::new("/my tests/a.ll"), &toolbox).unwrap();
        shell.run(&RunLine { line: 1, command: command.into() })
    }

    #[test]
    fn substitutes_paths() {
        let printed = run("printf '%%s,' %s %S/Inputs %sum %0 100%").unwrap();
        assert_eq!(printed, "/my tests/a.ll,/my tests/Inputs,%sum,%0,100%,");
        assert_eq!(run("echo a >%t1.ll && echo b >%t && cat %t1.ll %t").unwrap(), "a\nb\n");
    }

    #[test]
    fn any_command_of_a_pipeline_can_fail_it() {
        assert_eq!(run("true && (echo a | cat) | cat | cat").unwrap(), "a\n");
        for command in ["false | cat", "true | false | cat", "true | false", "(false | cat) | cat"]
        {
            assert!(run(command).is_err(), "{command}");
        }
    }

    #[test]
    fn not_accepts_only_a_clean_failure() {
        assert_eq!(run("not sh -c 'echo a >&2; exit 1' 2>&1 | cat").unwrap(), "a\n");
        for command in ["true", "true | cat", "sh -c 'exit 101'", "sh -c 'kill $$'", "./missing"] {
            assert!(run(&format!("not {command}")).is_err(), "{command}");
        }
    }
}
