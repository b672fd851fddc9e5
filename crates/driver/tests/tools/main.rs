//! The programs beside the tools that their users have: LLVM, compilers, Graphviz, a browser
//! and a terminal. Run these with `cargo test -p gyre --test tools`. A missing tool fails its test.

mod bitcode;
mod browser;
mod cargo;
mod compiler;
mod files;
mod formats;
mod layouts;
mod sources;
mod terminal;
mod vectors;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const OPT: &str = env!("CARGO_BIN_EXE_gyre-opt");
const CHECK: &str = env!("CARGO_BIN_EXE_gyre-check");

/// Names that mean something to HTML, JSON, YAML, DOT or a shell.
const ODD_NAMES: &str = include_str!("inputs/odd_names.ll");

/// A folder to work in.
struct Desk(TempDir);

impl Desk {
    fn with(name: &str, text: &str) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write(name, text);
        desk
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn run(&self, program: &str, arguments: &str) -> String {
        succeed(&mut self.command(program, arguments))
    }
}

/// Both streams of a command that must succeed.
fn succeed(command: &mut Command) -> String {
    let (is_success, text) = attempt(command);
    assert!(is_success, "{command:?} failed:\n{text}");
    text
}

fn attempt(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let Output { status, stdout, stderr } = output;
    (status.success(), String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
