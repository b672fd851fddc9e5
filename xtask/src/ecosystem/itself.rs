//! Gyre built by `cargo gyre`, which must give the same bytes as Gyre built by rustc.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::site::Site;
use crate::corpus::{Corpus, Stage};
use crate::paths;
use crate::tool::CommandExt;

const LEVELS: [&str; 3] = ["-O2", "-O3", "-Os"];

pub(super) fn test(site: &Site) -> Result<String> {
    let folder = site.folder.join("itself");
    let quoted = shlex::try_quote(&folder.to_string_lossy())?.into_owned();
    let script = format!("cargo gyre build --locked -p gyre --bin gyre-opt --target-dir {quoted}");
    site.run(paths::root(), &script)?;
    let second_stage = folder.join("gyre/release/gyre-opt");
    let modules = Corpus::Main.build()?;
    for module in &modules {
        for level in LEVELS {
            let output = |program: &Path| {
                Command::new(program).arg(level).arg(module.path(Stage::Raw)).read()
            };
            let is_same = output(&site.gyre_opt)? == output(&second_stage)?;
            ensure!(is_same, "the two programs differ on {} at {level}", module.name);
        }
    }
    Ok(format!("the same bytes on {} modules at {}", modules.len(), LEVELS.join(", ")))
}
