//! What cargo asks of rustc for one crate.

use std::env;
use std::path::{Path, PathBuf};

use gyre::Level;

/// The options of `-C` and `-Z` that need LLVM's own passes or rustc's own back end, and for what.
const NEEDS: [(&str, &[&str]); 7] = [
    ("sanitizers", &["sanitizer"]),
    ("coverage", &["instrument-coverage"]),
    ("profiles", &["profile-generate", "profile-use", "profile-sample-use"]),
    ("instrumented functions", &["instrument-mcount", "instrument-xray"]),
    (
        "the passes that a flag asks for",
        &["passes", "no-prepopulate-passes", "llvm-args", "llvm-plugins", "autodiff"],
    ),
    ("LLVM's remarks", &["remark"]),
    ("the back end that a flag asks for", &["codegen-backend", "soft-float", "tls-model"]),
];

/// The values with which an option is off.
const OFF: [&str; 4] = ["n", "no", "off", "false"];

/// The flags that may be written as one word with their value, and what stands between them.
const JOINED: [(&str, &str); 9] = [
    ("-C", ""),
    ("-Z", ""),
    ("--codegen", "="),
    ("--emit", "="),
    ("--target", "="),
    ("--out-dir", "="),
    ("--crate-name", "="),
    ("--crate-type", "="),
    ("--remap-path-prefix", "="),
];

/// The arguments of rustc.
pub(crate) struct Invocation {
    arguments: Vec<Argument>,
}

enum Argument {
    /// A flag of [`JOINED`], and its value.
    Valued(&'static str, String),
    Other(String),
}

impl Argument {
    /// The name and the value of an option of `-C` or `-Z`.
    fn option(&self) -> Option<(String, &str)> {
        match self {
            Self::Valued("-C" | "-Z" | "--codegen", option) => {
                let (name, value) = option.split_once('=').unwrap_or((option, ""));
                Some((name.replace('_', "-"), value))
            }
            Self::Other(flag) if flag == "-O" => Some(("opt-level".into(), "3")),
            Self::Other(flag) if flag == "-g" => Some(("debuginfo".into(), "2")),
            _ => None,
        }
    }
}

impl Invocation {
    pub(crate) fn parse(words: Vec<String>) -> Self {
        let (mut arguments, mut words) = (Vec::new(), words.into_iter());
        while let Some(word) = words.next() {
            let valued = JOINED.iter().find_map(|&(flag, link)| {
                let value = match word.strip_prefix(flag)? {
                    "" => words.next()?,
                    rest => rest.strip_prefix(link)?.to_owned(),
                };
                Some(Argument::Valued(flag, value))
            });
            arguments.push(valued.unwrap_or(Argument::Other(word)));
        }
        Self { arguments }
    }

    /// Its words, but for these options of `-C`.
    pub(crate) fn words_without(&self, options: &[&str]) -> Vec<&str> {
        let is_kept = |it: &&Argument| it.option().is_none_or(|it| !options.contains(&&*it.0));
        let mut words = Vec::new();
        for argument in self.arguments.iter().filter(is_kept) {
            match argument {
                Argument::Valued(flag, value) => words.extend([*flag, value]),
                Argument::Other(word) => words.push(word),
            }
        }
        words
    }

    /// A short invocation of the same crate, with only these options of `-C`.
    pub(crate) fn summary(&self, options: &[&str]) -> Vec<String> {
        let options = options.iter().filter_map(|it| Some(format!("-C{it}={}", self.option(it)?)));
        let flags = ["--crate-name", "--out-dir", "--target"].into_iter();
        let flags = flags.flat_map(|flag| self.values(flag).map(move |it| format!("{flag}={it}")));
        options.chain(flags).chain(self.source().map(String::from)).collect()
    }

    /// The last value of an option of `-C` or `-Z`.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.arguments.iter().filter_map(Argument::option).rfind(|it| it.0 == name).map(|it| it.1)
    }

    pub(crate) fn is_on(&self, option: &str) -> bool {
        self.option(option).is_some_and(|value| !OFF.contains(&value))
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(move |argument| match argument {
            Argument::Valued(flag, value) if *flag == name => Some(&**value),
            _ => None,
        })
    }

    fn source(&self) -> Option<&str> {
        self.arguments.iter().find_map(|argument| match argument {
            Argument::Other(word) if word.ends_with(".rs") => Some(&**word),
            _ => None,
        })
    }

    fn emitted(&self) -> impl Iterator<Item = &str> {
        self.values("--emit").flat_map(|kinds| kinds.split(','))
    }

    fn has_type(&self, name: &str) -> bool {
        self.values("--crate-type").flat_map(|types| types.split(',')).any(|it| it == name)
    }

    pub(crate) fn crate_name(&self) -> &str {
        self.values("--crate-name").last().unwrap_or_default()
    }

    /// Whether cargo is building a crate, and not checking one or asking about rustc.
    pub(crate) fn is_build(&self) -> bool {
        ["dep-info", "link"].iter().all(|kind| self.emitted().any(|it| it == *kind))
    }

    /// The level at which LLVM would optimize it, unless that is 0.
    pub(crate) fn level(&self) -> Option<Level> {
        format!("O{}", self.option("opt-level")?).parse().ok().filter(|&it| it != Level::O0)
    }

    /// What it needs LLVM's own optimizer for.
    pub(crate) fn need(&self) -> Option<&'static str> {
        let target = self.values("--target").last();
        if !target.map_or(cfg!(target_os = "linux"), |it| it.contains("-linux")) {
            Some("a target other than Linux")
        } else if self.emitted().any(|it| !["dep-info", "metadata", "link"].contains(&it)) {
            Some("--emit")
        } else if self.is_on("split-debuginfo") {
            Some("split debug information")
        } else {
            let is_needed = |options: &[&str]| options.iter().any(|it| self.is_on(it));
            NEEDS.iter().find(|it| is_needed(it.1)).map(|it| it.0)
        }
    }

    /// Whether the output is meant to be the same wherever the crate is built.
    pub(crate) fn remaps_paths(&self) -> bool {
        self.values("--remap-path-prefix").next().is_some()
    }

    /// Whether the target has the architecture on which this program runs.
    pub(crate) fn has_host_architecture(&self) -> bool {
        self.values("--target").all(|it| it.split('-').next() == Some(env::consts::ARCH))
    }

    /// Whether the crate is in the workspace's folder, since only then is its path relative.
    pub(crate) fn is_own(&self) -> bool {
        self.source().is_some_and(|it| Path::new(it).is_relative())
    }

    /// Whether other crates are built from it, and it is not linked itself.
    pub(crate) fn is_rlib(&self) -> bool {
        self.has_type("lib") || self.has_type("rlib")
    }

    /// The archives that rustc writes.
    pub(crate) fn archives(&self) -> impl Iterator<Item = PathBuf> {
        let rlib = self.is_rlib().then(|| self.output("lib", "rlib"));
        rlib.into_iter().chain(self.has_type("staticlib").then(|| self.output("lib", "a")))
    }

    /// Where `--emit=llvm-ir` writes.
    pub(crate) fn module(&self) -> PathBuf {
        self.output("", "ll")
    }

    /// The folder whose only file is LLVM's dump of the module. Each build of the crate has the same.
    pub(crate) fn dump_folder(&self) -> PathBuf {
        self.output("", "dump")
    }

    /// The file from which cargo learns when to rebuild the crate.
    pub(crate) fn dep_info(&self) -> PathBuf {
        self.output("", "d")
    }

    /// The crate's name with cargo's hash, which tells versions, tests and programs apart.
    pub(crate) fn file_stem(&self) -> String {
        format!("{}{}", self.crate_name(), self.option("extra-filename").unwrap_or_default())
    }

    fn output(&self, prefix: &str, extension: &str) -> PathBuf {
        let folder = Path::new(self.values("--out-dir").last().unwrap_or_default());
        folder.join(format!("{prefix}{}.{extension}", self.file_stem()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Invocation {
        let words = format!("--crate-name a src/a.rs --emit=dep-info,link {text}");
        Invocation::parse(words.split_whitespace().map(String::from).collect())
    }

    #[test]
    fn the_last_spelling_of_an_option_holds() {
        assert_eq!(parse("-C opt-level=3 -Copt_level=s").level(), Some(Level::Os));
        assert_eq!(parse("-O --codegen=opt-level=0").level(), None);
        assert_eq!(parse("-Cinstrument-coverage").need(), Some("coverage"));
        assert_eq!(parse("-Cinstrument-coverage -C instrument-coverage=off").need(), None);
        assert!(!parse("-C lto -Clto=fat").words_without(&["lto"]).contains(&"-C"));
    }
}
