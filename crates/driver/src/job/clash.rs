//! Keeps a job's files apart.

use std::path::Path;

use crate::FileError;

/// Refuses a side file that would replace the input or another output. The module, which is the
/// first of `outputs`, may replace the input.
pub(super) fn check_distinct(input: &Path, outputs: [Option<&Path>; 3]) -> Result<(), FileError> {
    let input = Some(input).filter(|&path| path != Path::new("-"));
    for (index, path) in outputs.into_iter().enumerate().skip(1) {
        let mut others = outputs[..index].iter().chain([&input]).flatten();
        if let Some(path) = path.filter(|path| others.any(|other| is_same_file(path, other))) {
            return Err(FileError::Clash(path.to_owned()));
        }
    }
    Ok(())
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let unborn = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(unborn)
    };
    let is_device = first.metadata().is_ok_and(|it| !it.is_file());
    !is_device && resolve(first).is_some_and(|first| Some(first) == resolve(second))
}
