//! One command of clang's driver.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use gyre::Level;
use gyre::cli::WrapperError;

/// The actions of `clang -cc1` that run the optimizer.
pub(crate) const ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];

/// The flags of the file of remarks, which Gyre writes.
pub(crate) const RECORD_FLAGS: [&str; 3] =
    ["-opt-record-file", "-opt-record-passes", "-opt-record-format"];

/// The flags of files that the front end has written, and that the back end would empty.
const FRONT_END_FILES: [&str; 2] = ["-dependency-file", "-serialize-diagnostic-file"];

/// How a job ended.
pub(crate) type Outcome = Result<ExitStatus, WrapperError>;

/// Whether an output is a file, and no device or link such as `/dev/stdout`.
pub(crate) fn is_regular_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file())
}

/// A program and its arguments. Those of `clang -cc1` end in `-x LANGUAGE FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    words: Vec<OsString>,
}

impl Job {
    pub(crate) fn new(words: Vec<OsString>) -> Self {
        Self { words }
    }

    pub(crate) fn program(&self) -> &OsStr {
        &self.words[0]
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.program());
        command.args(&self.words[1..]);
        command
    }

    /// Whether it is clang's compiler or assembler.
    pub(crate) fn is_clang(&self) -> bool {
        self.words.get(1).is_some_and(|it| it == "-cc1" || it == "-cc1as")
    }

    /// The words that may be flags.
    pub(crate) fn flags(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.words.iter().filter_map(|word| word.to_str())
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.words.iter().any(|word| word == flag)
    }

    /// The word after the last `flag`.
    pub(crate) fn value(&self, flag: &str) -> Option<&OsStr> {
        self.words.windows(2).rfind(|pair| pair[0] == flag).map(|pair| &*pair[1])
    }

    pub(crate) fn output(&self) -> Option<&OsStr> {
        self.value("-o")
    }

    /// The words that may name a file that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &OsStr> {
        self.words.windows(2).filter(|pair| pair[0] != "-o").map(|pair| &*pair[1])
    }

    /// The file that `clang -cc1` compiles.
    pub(crate) fn source(&self) -> &OsStr {
        self.words.last().expect("a job has a program")
    }

    /// The level at which it would run LLVM's optimizer, unless that is `-O0` or it would not.
    pub(crate) fn level(&self) -> Option<Level> {
        let generates_code = self.has("-cc1") && ACTIONS.iter().any(|action| self.has(action));
        if !generates_code || self.has("-disable-llvm-passes") || self.has("-disable-llvm-optzns") {
            return None;
        }
        self.flags().rev().find_map(|flag| match flag.strip_prefix("-O")? {
            "" | "g" => Some(Some(Level::O1)),
            "s" => Some(Some(Level::Os)),
            "z" => Some(Some(Level::Oz)),
            "fast" => Some(Some(Level::O3)),
            number => Some(match number.parse::<u32>().ok()? {
                0 => None,
                1 => Some(Level::O1),
                2 => Some(Level::O2),
                _ => Some(Level::O3),
            }),
        })?
    }

    pub(crate) fn without(mut self, flags: &[&str]) -> Self {
        self.words.retain(|word| !flags.iter().any(|flag| word == flag));
        self
    }

    /// Drops the flags that start with `start`.
    fn without_joined(mut self, start: &str) -> Self {
        self.words.retain(|word| !word.as_encoded_bytes().starts_with(start.as_bytes()));
        self
    }

    /// Drops these flags, each with the word after it.
    pub(crate) fn without_valued(mut self, flags: &[&str]) -> Self {
        while let Some(at) = self.words.iter().position(|it| flags.iter().any(|flag| it == flag)) {
            self.words.drain(at..self.words.len().min(at + 2));
        }
        self
    }

    /// Adds flags before the source, where they override the others.
    pub(crate) fn with(mut self, flags: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let at = self.words.len() - 1;
        self.words.splice(at..at, flags.into_iter().map(Into::into));
        self
    }

    pub(crate) fn without_source(mut self) -> Self {
        self.words.pop();
        self
    }

    /// LLVM cannot read assembly while it discards names.
    pub(crate) fn reading_names(self) -> Self {
        self.without(&["-discard-value-names"])
    }

    /// The job, made to start from this IR instead of the source.
    pub(crate) fn on_module(&self, module: &Path) -> Self {
        let job = self.clone().without(&["-v"]).without_valued(&FRONT_END_FILES);
        let mut job = job.without_joined("-ftime-trace").reading_names().without_source();
        job.words.push(module.into());
        job.without_valued(&["-x"]).with(["-x", "ir"])
    }
}

/// As `clang -v` shows it, from which CMake and libtool learn the linker's libraries.
impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, word) in self.words.iter().enumerate() {
            match word.to_string_lossy() {
                word if index == 0 || word.contains([' ', '"', '\\']) => write!(out, " {word:?}")?,
                word => write!(out, " {word}")?,
            }
        }
        Ok(())
    }
}
