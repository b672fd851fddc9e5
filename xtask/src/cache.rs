//! Makes a file only if what it is made from has changed.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result};

/// Has `build` write `output`, unless it was last built with the same `key`, which must hold all
/// that the result depends on. `build` is given a temporary path, so that a failed or interrupted
/// run leaves no partial file.
pub(crate) fn make(
    output: &Path,
    key: impl Hash,
    build: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let (folder, name) = output.parent().zip(output.file_name()).context("not a file's path")?;
    let stamp = folder.join(format!(".{}.stamp", name.display()));
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let digest = hasher.finish().to_string();
    if output.exists() && fs::read_to_string(&stamp).is_ok_and(|old| old == digest) {
        return Ok(());
    }

    fs::create_dir_all(folder)?;
    let scratch = tempfile::tempdir_in(folder)?;
    let part = scratch.path().join("part");
    build(&part).with_context(|| format!("cannot build {}", output.display()))?;
    // The old stamp must never vouch for the new file.
    fs::write(&stamp, "")?;
    fs::rename(part, output)?;
    Ok(fs::write(stamp, digest)?)
}

/// The bytes of a file, as part of a key.
pub(crate) fn contents(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebuilds_only_for_a_new_key_or_a_missing_file() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("new/file.ll");
        let make_text = |key: u32, text: &str| {
            make(&output, key, |part| Ok(fs::write(part, text)?)).unwrap();
            fs::read_to_string(&output).unwrap()
        };
        assert_eq!(make_text(1, "first"), "first");
        assert_eq!(make_text(1, "second"), "first");
        assert_eq!(make_text(2, "third"), "third");
        fs::remove_file(&output).unwrap();
        assert_eq!(make_text(2, "fourth"), "fourth");
    }

    #[test]
    fn a_failed_build_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("file.ll");
        make(&output, 1, |part| Ok(fs::write(part, "whole")?)).unwrap();
        let failed = make(&output, 2, |part| {
            fs::write(part, "half")?;
            anyhow::bail!("interrupted")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&output).unwrap(), "whole");
    }
}
