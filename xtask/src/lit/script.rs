//! Reads the directives in a test's comments.

use anyhow::{Result, bail, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expectation {
    Pass,
    /// The test has an `XFAIL:` line.
    Fail,
}

/// One command, joined from its continuation lines.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct RunLine {
    /// The line on which it starts, from 1.
    pub(super) line: usize,
    pub(super) command: String,
}

#[derive(Debug)]
pub(super) struct Script {
    pub(super) runs: Vec<RunLine>,
    pub(super) expectation: Expectation,
    /// Whether a `BLESS:` line asks for generated checks.
    pub(super) blessed: bool,
}

impl Script {
    pub(super) fn parse(text: &str) -> Result<Script> {
        let mut script = Script { runs: vec![], expectation: Expectation::Pass, blessed: false };
        for (line, text) in (1..).zip(text.lines()) {
            match directive(text) {
                Some(("RUN", command)) => script.add_run(line, command),
                Some(("XFAIL", _)) => script.expectation = Expectation::Fail,
                Some(("BLESS", _)) => script.blessed = true,
                _ => {}
            }
        }
        ensure!(!script.runs.is_empty(), "the test has no RUN line");
        let unfinished = |run: &&RunLine| run.command.is_empty() || run.command.ends_with('\\');
        if let Some(run) = script.runs.iter().find(unfinished) {
            bail!("line {}: the RUN line is unfinished", run.line);
        }
        Ok(script)
    }

    fn add_run(&mut self, line: usize, command: &str) {
        match self.runs.last_mut() {
            Some(run) if run.command.ends_with('\\') => {
                run.command.pop();
                run.command = format!("{} {command}", run.command.trim_end());
            }
            _ => self.runs.push(RunLine { line, command: command.to_owned() }),
        }
    }
}

/// Splits a line of the form `; NAME: TEXT`.
pub(super) fn directive(line: &str) -> Option<(&str, &str)> {
    let comment = line.trim_start().strip_prefix(';')?.trim_start_matches(';');
    let (name, text) = comment.split_once(':')?;
    Some((name.trim(), text.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_continuations_whatever_the_spacing() {
        let script = Script::parse("; RUN: a \\ \r\n;RUN:\t| b\r\n\r\n  ;; RUN: c").unwrap();
        let runs = [
            RunLine { line: 1, command: "a | b".into() },
            RunLine { line: 4, command: "c".into() },
        ];
        assert_eq!(script.runs, runs);
    }

    #[test]
    fn refuses_a_test_that_would_run_nothing() {
        for (text, message) in [
            ("; The word RUN: in a sentence.", "the test has no RUN line"),
            ("; RUN: a\n; RUN: b \\\n", "line 2: the RUN line is unfinished"),
            ("; RUN:\n", "line 1: the RUN line is unfinished"),
        ] {
            assert_eq!(Script::parse(text).unwrap_err().to_string(), message);
        }
    }
}
