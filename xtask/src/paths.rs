//! Places in the repository.

use std::path::{Path, PathBuf};

/// The root of the workspace.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// The sources of the corpus and of the workloads.
pub(crate) fn programs() -> PathBuf {
    root().join("xtask/programs")
}

/// A place for generated files.
pub(crate) fn target(path: impl AsRef<Path>) -> PathBuf {
    root().join("target").join(path)
}

/// Where a workload's modules are, if they are not in the corpus.
pub(crate) fn workload(name: &str) -> PathBuf {
    target("workloads").join(name)
}

/// A path as it is shown: from the root of the workspace, if it is inside.
pub(crate) fn relative(path: &Path) -> &Path {
    path.strip_prefix(root()).unwrap_or(path)
}

/// The name of a file, without its folder and extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
