//! Writes what `dot-cfg` drew, one file to a function.

use std::io::Write;
use std::path::{Path, PathBuf};

use gyre_ir::entity::Entity;

use super::clash::FilesInUse;
use super::output::{Finished, Output};
use crate::{FileError, Graph};

/// Leaves room for a prefix within the usual limit of 255 bytes on a file's name.
const LONGEST_NAME: usize = 160;

pub(super) fn write(
    prefix: &Path,
    graph: &Graph,
    files: &FilesInUse,
    log: &mut dyn Write,
) -> Result<Finished, FileError> {
    let path = path(prefix, graph);
    files.check_free(&path)?;
    _ = writeln!(log, "Writing '{}'...", path.display());
    Output::open(&path)?.finish(graph.dot.as_bytes())
}

/// A symbol that is no safe name for a file is made one, and numbered to keep it apart.
fn path(prefix: &Path, graph: &Graph) -> PathBuf {
    let symbol = graph.symbol.raw();
    let safe = |it: char| if it.is_ascii_alphanumeric() || "_-.$".contains(it) { it } else { '_' };
    let mut name: String = symbol.chars().take(LONGEST_NAME).map(safe).collect();
    if graph.symbol.0.as_bytes() != Some(name.as_bytes()) {
        name += &format!("~{}", graph.id.index());
    }
    let mut path = prefix.as_os_str().to_owned();
    path.push(format!(".{name}.dot"));
    path.into()
}
