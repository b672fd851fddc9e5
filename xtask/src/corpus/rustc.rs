//! The IR of Rust crates.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::Module;
use crate::{cache, cargo, paths};

/// The IR of an optimized build, before any pass has run. It is to be linked with the shared
/// standard library, which brings the allocator that rustc would otherwise add when it links.
pub(super) const EMIT_RAW_IR: [&str; 3] =
    ["--emit=llvm-ir", "-Cno-prepopulate-passes", "-Cprefer-dynamic"];

pub(crate) struct Crate {
    pub(crate) name: String,
    ir: PathBuf,
}

impl Crate {
    /// Brings the crate's module in `folder` up to date.
    pub(crate) fn build(&self, folder: &Path) -> Result<Module> {
        let text = cache::contents(&self.ir)?;
        Module::build(folder, &self.name, &text, |output| Ok(fs::write(output, &text)?))
    }

    /// Cargo lists only `libNAME-HASH.rmeta`, beside which rustc writes `NAME-HASH.ll`.
    fn from_artifact(artifact: &Value) -> Option<Crate> {
        let metadata = Path::new(artifact["filenames"][0].as_str()?);
        let ir = format!("{}.ll", paths::stem(metadata).strip_prefix("lib")?);
        let name = artifact["target"]["name"].as_str()?.replace('_', "-");
        Some(Crate { name, ir: metadata.with_file_name(ir) })
    }
}

/// The crate in `folder`, and every crate that it depends on.
pub(crate) fn emit_package(folder: &Path) -> Result<Vec<Crate>> {
    let scratch = paths::target("rust-ir");
    // `check` spares the machine code. Naming the target keeps the flags from build scripts, and
    // puts those and their dependencies in a folder of their own.
    let mut check = cargo::command("check");
    check.current_dir(folder).args([
        "--locked",
        "--release",
        "--all-features",
        "--target=host-tuple",
    ]);
    check.arg("--target-dir").arg(&scratch);
    check.env("CARGO_ENCODED_RUSTFLAGS", EMIT_RAW_IR.join("\x1f"));
    let build_scripts = scratch.join("release");
    let is_for_build_script = |artifact: &Value| {
        let file = artifact["filenames"][0].as_str();
        file.is_some_and(|file| Path::new(file).starts_with(&build_scripts))
    };
    cargo::artifacts(&mut check)?
        .iter()
        .filter(|artifact| !is_for_build_script(artifact))
        .map(|artifact| Crate::from_artifact(artifact).context("unexpected message from cargo"))
        .collect()
}
