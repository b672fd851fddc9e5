//! Runs cargo and reads what it built.

use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::Value;

use crate::paths;
use crate::tool::CommandExt;

/// A cargo command, run at the root of the workspace.
pub(crate) fn command(subcommand: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(paths::root()).arg(subcommand);
    cargo
}

/// Runs a build and returns cargo's message on each artifact, rebuilt or not.
pub(crate) fn artifacts(build: &mut Command) -> Result<Vec<Value>> {
    build.args(["--quiet", "--message-format=json-render-diagnostics"]).stderr(Stdio::inherit());
    let messages = build.read()?;
    let mut messages: Vec<Value> =
        messages.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    messages.retain(|message| message["reason"] == "compiler-artifact");
    Ok(messages)
}
