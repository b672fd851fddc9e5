//! Runs cargo and reads what it built.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tool::CommandExt;
use crate::{console, paths};

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Dev,
    Release,
}

/// A cargo command, run at the root of the workspace.
pub(crate) fn command(subcommand: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(paths::root()).arg(subcommand);
    cargo
}

/// What `cargo metadata` says of each package, for the workspace in `folder`.
pub(crate) fn packages(folder: &Path, flags: &[&str]) -> Result<Vec<Value>> {
    let mut metadata = command("metadata");
    metadata.current_dir(folder).args(["--locked", "--format-version=1"]).args(flags);
    let mut metadata: Value = serde_json::from_str(&metadata.read()?)?;
    Ok(serde_json::from_value(metadata["packages"].take())?)
}

/// The folder of one of [`packages`].
pub(crate) fn folder_of(package: &Value) -> Result<&Path> {
    let manifest = package["manifest_path"].as_str().map(Path::new);
    manifest.and_then(Path::parent).context("unexpected message from cargo")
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

/// Builds a package's `targets`, such as `--bins`, and returns the path of one.
pub(crate) fn build(
    package: &str,
    targets: &str,
    binary: &str,
    profile: Profile,
) -> Result<PathBuf> {
    let profile = match profile {
        Profile::Dev => "--profile=dev",
        Profile::Release => "--profile=release",
    };
    let _activity = console::activity(&format!("building {binary}"));
    artifacts(command("build").args([profile, targets, "--package", package]))?
        .iter()
        .filter(|artifact| artifact["target"]["name"] == binary)
        .find_map(|artifact| artifact["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("the package {package} has no binary {binary}"))
}
