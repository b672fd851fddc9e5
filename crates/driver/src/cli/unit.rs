//! Optimizes one file or crate in the middle of a build, with the flags of `gyre-opt`.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, iter};

use clap::FromArgMatches;

use super::args::OptFlags;
use super::{Threads, WrapperError, complain, opt};
use crate::{Config, Level};

/// The environment variable that adds flags of `gyre-opt` to a build.
pub const FLAGS_VARIABLE: &str = "GYREFLAGS";

/// Flags of `gyre-opt`, as a user gave them. Later ones override earlier ones.
#[derive(Clone, Debug, Default)]
pub struct UserFlags(pub Vec<String>);

/// A module on its way from a front end to a back end.
pub struct Unit<'a> {
    /// The source file or the crate.
    pub name: &'a str,
    /// The front end's module.
    pub input: &'a Path,
    /// Where the optimized module goes, as assembly.
    pub output: &'a Path,
    /// The build's level, which holds unless the flags choose a pipeline.
    pub level: Level,
}

/// [`UserFlags`] that have been read.
struct Parsed {
    flags: OptFlags,
    config: Config,
    /// Whether they name a level or passes.
    chooses_pipeline: bool,
}

impl UserFlags {
    /// The words of an environment variable, split as by a shell.
    pub fn from_variable(name: &str) -> Result<Self, WrapperError> {
        let text = env::var_os(name).unwrap_or_default();
        let words = text.to_str().and_then(shlex::split);
        words.map(Self).ok_or_else(|| {
            WrapperError::Usage(format!("{name} has an open quotation, or is not UTF-8"))
        })
    }

    /// Whether they ask about loops, whose source lines the front end should then record.
    pub fn need_locations(&self) -> bool {
        let mut names = self.0.iter().filter(|it| it.starts_with('-'));
        names.any(|flag| {
            let name = flag.trim_start_matches('-');
            ["explain", "report", "pass-remarks"].iter().any(|start| name.starts_with(start))
        })
    }

    /// Checks them, and hashes them with what the files that they name hold.
    pub fn fingerprint(&self, hasher: &mut impl Hasher) -> Result<(), WrapperError> {
        let Parsed { config, .. } = self.parse().map_err(WrapperError::Optimizer)?;
        (&self.0, config.to_ron()).hash(hasher);
        Ok(())
    }

    fn parse(&self) -> Result<Parsed, String> {
        let blame = |message: &str| {
            let first_line = message.lines().next().unwrap_or_default();
            format!("{first_line}\nnote: {FLAGS_VARIABLE} takes the flags of `gyre-opt --help`")
        };
        let words = iter::once("gyre-opt").chain(self.0.iter().map(String::as_str));
        let (matches, passes) = opt::parse(words.map(OsString::from)).map_err(|it| blame(&it))?;
        let matches = matches.map_err(|error| blame(&error.to_string()))?;
        let flags = OptFlags::from_arg_matches(&matches).map_err(|error| error.to_string())?;
        if !flags.suits_a_build() {
            return Err(complain(format!(
                "{FLAGS_VARIABLE} cannot name an input or an output, or print something instead"
            )));
        }
        let config = opt::config(&flags, &passes, &matches)?;
        config.pipeline().map_err(complain)?;
        let mut without_passes = config.clone();
        without_passes.set_passes(String::new());
        let chooses_pipeline = config != without_passes || flags.pipeline.passes.is_some();
        Ok(Parsed { flags, config, chooses_pipeline })
    }
}

impl Unit<'_> {
    /// Writes the output, and whatever else the flags ask for.
    pub fn optimize(
        &self,
        flags: &UserFlags,
        threads: &Threads,
        log: &mut (dyn Write + Send),
    ) -> Result<(), WrapperError> {
        let Parsed { mut flags, mut config, chooses_pipeline } =
            flags.parse().map_err(WrapperError::Optimizer)?;
        if !chooses_pipeline {
            config.set_passes(format!("default<{:?}>", self.level));
        }
        let (count, _tokens) = threads.take();
        flags.jobs.get_or_insert(count);
        let mut job = flags.job(&config);
        job.input = self.input.to_owned();
        job.output = Some(self.output.to_owned());
        // The back end is still to run, and may need the memory.
        job.is_last = false;
        if let Some(page) = &mut job.page {
            self.place(page, "html");
        }
        if let Some(remarks) = &mut job.remarks {
            let extension = format!("{:?}", remarks.format).to_lowercase();
            self.place(&mut remarks.path, &extension);
        }
        opt::run(&flags, &config, &job, Some(self.name), log).map_err(WrapperError::Optimizer)
    }

    /// Gives each unit a file of its own, if `path` is a folder.
    fn place(&self, path: &mut PathBuf, extension: &str) {
        if path.is_dir() {
            let name = self.name.trim_start_matches(['.', '/']).replace(['/', '\\', ':'], "-");
            path.push(format!("{name}.{extension}"));
        }
    }
}
