//! Replaces an object of rustc's bitcode with machine code: Gyre, and then the back end.

use std::io::{Read, Write};
use std::path::{self, Path};
use std::{env, fs};

use gyre::Level;
use gyre::cli::{self, Draft, FLAGS_VARIABLE, Threads, Unit, UserFlags, WrapperError};

use crate::back_end::BackEnd;
use crate::invocation::Invocation;
use crate::variables;

/// How one crate is compiled.
pub(crate) struct Codegen<'a> {
    pub(crate) invocation: &'a Invocation,
    /// The crate's unoptimized module, as text.
    pub(crate) module: &'a Path,
    pub(crate) level: Level,
    pub(crate) flags: UserFlags,
}

/// Gyre's words for what rustc's options ask of the optimizer, and then the user's flags for the crate.
pub(crate) fn flags(invocation: &Invocation) -> Result<UserFlags, WrapperError> {
    let mut flags = UserFlags::default();
    for vectorizer in ["vectorize-loops", "vectorize-slp"] {
        if invocation.is_on(&format!("no-{vectorizer}")) {
            flags.0.push(format!("-{vectorizer}=false"));
        }
    }
    flags.0.extend(UserFlags::from_variable(FLAGS_VARIABLE)?.0);
    if invocation.is_own() {
        flags.0.extend(UserFlags::from_variable(variables::OWN_FLAGS)?.0);
    }
    Ok(flags)
}

impl Codegen<'_> {
    /// Compiles the file if it is an object of rustc's that holds bitcode, and says whether it was.
    pub(crate) fn compile_in_place(
        &self,
        file: &Path,
        threads: &Threads,
        log: &mut (dyn Write + Send),
    ) -> Result<bool, WrapperError> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if !name.ends_with(".rcgu.o") || !holds_bitcode(file)? {
            return Ok(false);
        }
        let back_end = BackEnd::new(self.invocation, self.level);
        // The other object that rustc may write only forwards to the allocator.
        if !name.contains("-cgu.") {
            back_end.run_llc(file, file)?;
            return Ok(true);
        }
        let scratch = Draft::folder()?;
        let input = &path::absolute(self.module)?;
        let output = &path::absolute(scratch.path().join("optimized.ll"))?;
        let unit = Unit { name: &self.invocation.file_stem(), input, output, level: self.level };
        let here = env::current_dir()?;
        env::set_current_dir(env::var_os(variables::FOLDER).map_or(here.clone(), Into::into))?;
        unit.optimize(&self.flags, threads, log)?;
        env::set_current_dir(here)?;
        back_end.generate(output, file)?;
        Ok(true)
    }
}

fn holds_bitcode(file: &Path) -> Result<bool, WrapperError> {
    let mut magic = Vec::new();
    fs::File::open(file)?.take(4).read_to_end(&mut magic)?;
    Ok(cli::is_bitcode(&magic))
}
