//! Gets a crate's unoptimized module from rustc, as text.
//!
//! With `--emit=llvm-ir`, rustc names every value, and still writes the whole module as bitcode, which
//! nobody reads. It is quicker to have LLVM dump the module before two passes that empty it.

use std::path::PathBuf;
use std::{env, fs, io};

use gyre::cli::UserFlags;

use crate::invocation::Invocation;
use crate::variables;

/// Makes the crate one object of bitcode. With no ThinLTO, nothing is inlined across units.
const RAW_BITCODE: [&str; 3] =
    ["-Clinker-plugin-lto", "-Cno-prepopulate-passes", "-Ccodegen-units=1"];

/// The arguments that have rustc write the module.
pub(crate) fn arguments(invocation: &Invocation, flags: &UserFlags) -> Vec<String> {
    let mut arguments = Vec::from(RAW_BITCODE.map(String::from));
    if flags.need_locations() && invocation.option("debuginfo").is_none_or(|it| it == "0") {
        arguments.push("-Cdebuginfo=2".into());
    }
    // Explanations show the names of values. And rustc hashes LLVM's flags into a library, which must
    // not depend on the dump's folder if paths are remapped.
    let may_dump = env::var_os(variables::MAY_DUMP).is_some()
        && !flags.need_locations()
        && !invocation.remaps_paths();
    // rustc splits LLVM's flags at white space.
    match invocation.dump_folder().to_str().filter(|it| !it.contains(char::is_whitespace)) {
        Some(folder) if may_dump => {
            arguments.push("-Cpasses=internalize,globaldce".into());
            arguments
                .push(format!("-Cllvm-args=-print-before=internalize -ir-dump-directory={folder}"));
        }
        _ => arguments.push("--emit=llvm-ir".into()),
    }
    arguments
}

/// The file that rustc has written.
pub(crate) fn module(invocation: &Invocation) -> io::Result<PathBuf> {
    match fs::read_dir(invocation.dump_folder()).ok().and_then(|mut files| files.next()) {
        Some(dump) => Ok(dump?.path()),
        None => Ok(invocation.module()),
    }
}

/// Removes the module, in whichever way rustc has written it, if it has.
pub(crate) fn remove_module(invocation: &Invocation) -> io::Result<()> {
    let removals =
        [fs::remove_dir_all(invocation.dump_folder()), fs::remove_file(invocation.module())];
    let mut errors = removals.into_iter().filter_map(Result::err);
    errors.find(|error| error.kind() != io::ErrorKind::NotFound).map_or(Ok(()), Err)
}
