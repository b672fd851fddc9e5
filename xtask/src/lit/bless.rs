//! Generates the checks of a test from what its RUN lines print.
//!
//! The checks of a function stand right under its `define` line and repeat its output exactly.
//! Runs that agree on a function share its checks, if they share a prefix.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::pipeline;
use super::script::{self, RunLine, Script};
use super::shell::{Shell, Toolbox};

/// What one RUN line gave to FileCheck.
struct Output {
    prefixes: Vec<String>,
    /// The lines of each function, by name. The output of a printer has none.
    functions: BTreeMap<String, Vec<String>>,
}

/// The text of a test with fresh checks, or `None` if it has them already.
pub(super) fn refresh(test: &Path, script: &Script, toolbox: &Toolbox) -> Result<Option<String>> {
    let outputs = capture(script, &Shell::new(test, toolbox)?)?;
    let old = fs::read_to_string(test)?;
    let new = rewrite(&old, outputs)?;
    Ok((!old.lines().eq(new.lines())).then_some(new))
}

/// Runs the script without its calls of FileCheck.
fn capture(script: &Script, shell: &Shell) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    for run in &script.runs {
        match pipeline::split_last(&run.command) {
            Some((producer, filecheck)) if filecheck.starts_with("FileCheck") => {
                let printed =
                    shell.run(&RunLine { line: run.line, command: producer.to_owned() })?;
                outputs.push(Output::new(filecheck, &printed)?);
            }
            _ if run.command.contains("FileCheck") => {
                bail!("line {}: in a blessed test, FileCheck must end a pipeline", run.line);
            }
            _ => _ = shell.run(run)?,
        }
    }
    Ok(outputs)
}

impl Output {
    fn new(filecheck: &str, printed: &str) -> Result<Output> {
        let mut functions = BTreeMap::new();
        let mut lines = printed.lines().map(without_predecessors);
        while let Some(line) = lines.next() {
            let Some(name) = defined_name(line) else { continue };
            let body = lines.by_ref().take_while(|&line| line != "}");
            let text = [line].into_iter().chain(body).chain(["}"]).map(str::to_owned).collect();
            let earlier = functions.insert(name.to_owned(), text);
            ensure!(earlier.is_none(), "cannot bless @{name}, which one RUN line prints twice");
        }
        Ok(Output { prefixes: prefixes(filecheck)?, functions })
    }

    fn has(&self, prefix: &str) -> bool {
        self.prefixes.iter().any(|own| own == prefix)
    }
}

fn without_predecessors(line: &str) -> &str {
    line.split_once("; preds = ").map_or(line, |(label, _)| label).trim_end()
}

/// The function whose definition starts on this line.
fn defined_name(line: &str) -> Option<&str> {
    line.split_whitespace().next().filter(|&word| word == "define")?;
    let (_, name) = line.split_once('@')?;
    match name.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => name.split('(').next().map(str::trim_end),
    }
}

/// The prefixes that a FileCheck command obeys.
fn prefixes(filecheck: &str) -> Result<Vec<String>> {
    let words = shlex::split(filecheck).with_context(|| format!("bad quotes in `{filecheck}`"))?;
    let words: Vec<&str> = words.iter().flat_map(|word| word.splitn(2, '=')).collect();
    let named: Vec<String> = words
        .windows(2)
        .filter(|pair| matches!(pair[0].trim_start_matches('-'), "check-prefix" | "check-prefixes"))
        .flat_map(|pair| pair[1].split(',').map(str::to_owned))
        .collect();
    Ok(if named.is_empty() { vec!["CHECK".to_owned()] } else { named })
}

fn rewrite(text: &str, outputs: Vec<Output>) -> Result<String> {
    let (printers, modules): (Vec<_>, Vec<_>) =
        outputs.into_iter().partition(|output| output.functions.is_empty());
    ensure!(!modules.is_empty(), "nothing to bless: no RUN line pipes a function to FileCheck");
    let is_ours = |prefix: &str| !printers.iter().any(|printer| printer.has(prefix));
    let mut prefixes: Vec<&str> =
        modules.iter().flat_map(|module| &module.prefixes).map(String::as_str).collect();
    prefixes.retain(|prefix| is_ours(prefix));
    prefixes.sort_by_key(|prefix| Reverse(modules.iter().filter(|m| m.has(prefix)).count()));

    let mut rewritten = String::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        rewritten.extend([line, "\n"]);
        let Some(name) = defined_name(line) else { continue };
        while lines.next_if(|line| generated_prefix(line).is_some_and(is_ours)).is_some() {}
        for (prefix, function) in assign_prefixes(name, &prefixes, &modules)? {
            rewritten.extend(function.iter().enumerate().map(|(at, line)| check(prefix, at, line)));
        }
    }
    Ok(rewritten)
}

/// Gives each version of a function the first prefix whose runs all print that version, so that
/// every run checks the function once.
fn assign_prefixes<'a>(
    name: &str,
    prefixes: &[&'a str],
    outputs: &'a [Output],
) -> Result<Vec<(&'a str, &'a [String])>> {
    let mut assigned: Vec<(&str, &[String])> = Vec::new();
    let is_checked = |output: &Output, assigned: &[(&str, &[String])]| {
        assigned.iter().any(|(prefix, _)| output.has(prefix))
    };
    for &prefix in prefixes {
        let mut users = outputs.iter().filter(|output| output.has(prefix));
        let Some(first) = users.clone().find_map(|user| user.functions.get(name)) else { continue };
        if users.all(|user| user.functions.get(name) == Some(first) && !is_checked(user, &assigned))
        {
            assigned.push((prefix, first));
        }
    }
    ensure!(
        outputs.iter().all(|it| is_checked(it, &assigned) || !it.functions.contains_key(name)),
        "the RUN lines print different things for @{name}: give each a check prefix of its own"
    );
    Ok(assigned)
}

/// The directive for the line of a function at an index.
fn check(prefix: &str, index: usize, line: &str) -> String {
    let modifier = if line.contains("[[") || line.contains("{{") { "{LITERAL}" } else { "" };
    match (index, line) {
        (0, _) => format!("; {prefix}-LABEL{modifier}: {line}\n"),
        (_, "") => format!("; {prefix}-EMPTY:\n"),
        _ => format!("; {prefix}-NEXT{modifier}:  {line}\n"),
    }
}

/// The prefix of a line that [`check`] may have written.
fn generated_prefix(line: &str) -> Option<&str> {
    let (name, _) = script::directive(line)?;
    let (prefix, kind) = name.trim_end_matches("{LITERAL}").rsplit_once('-')?;
    matches!(kind, "LABEL" | "EMPTY" | "NEXT").then_some(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blesses a text with pairs of FileCheck's options and its input.
    fn bless(text: &str, runs: &[(&str, &str)]) -> Result<String> {
        rewrite(text, runs.iter().map(|(options, ir)| Output::new(options, ir).unwrap()).collect())
    }

    #[test]
    fn replaces_old_checks_and_keeps_all_else() {
        let text = "define void @f() {\n; OLD-LABEL: x\n; LOOPS-LABEL: y\n}\n; CHECK-NEXT: z\n";
        let ir = "define void @f() {\n  alloca [1 x [[\n\nb:    ; preds = %0\n}\n";
        let runs = [("%s", ir), ("%s -check-prefix LOOPS", "Loop at depth 1")];
        let blessed = bless(text, &runs).unwrap();
        let expected = "define void @f() {\n\
            ; CHECK-LABEL: define void @f() {\n\
            ; CHECK-NEXT{LITERAL}:    alloca [1 x [[\n\
            ; CHECK-EMPTY:\n\
            ; CHECK-NEXT:  b:\n\
            ; CHECK-NEXT:  }\n\
            ; LOOPS-LABEL: y\n}\n; CHECK-NEXT: z\n";
        assert_eq!(blessed, expected);
        assert_eq!(bless(&blessed, &runs).unwrap(), expected);
    }

    #[test]
    fn runs_share_checks_only_where_they_agree() {
        let one = "define @same() {\n}\ndefine @\"other(\"(1) {\n}\n";
        let two = "define @same() {\n}\ndefine @\"other(\"(2) {\n}\n";
        let runs = [("--check-prefixes=A,ALL", one), ("--check-prefixes=B,ALL", two)];
        let blessed = bless(one, &runs).unwrap();
        let labels: Vec<_> = blessed.lines().filter(|line| line.contains("-LABEL")).collect();
        let expected = [
            "; ALL-LABEL: define @same() {",
            "; A-LABEL: define @\"other(\"(1) {",
            "; B-LABEL: define @\"other(\"(2) {",
        ];
        assert_eq!(labels, expected);

        let conflict = bless(one, &[("", one), ("", two)]).unwrap_err().to_string();
        assert!(conflict.contains("different things for @other("), "{conflict}");
    }
}
