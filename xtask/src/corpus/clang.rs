//! The C and C++ programs of the corpus.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{Corpus, Module};
use crate::tool::{self, CLANG, CommandExt};
use crate::{cargo, paths};

/// The IR of an optimized build, before any pass has run.
pub(crate) const EMIT_RAW_IR: [&str; 5] =
    ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"];

pub(crate) const PROGRAMS: [Program; 9] = [
    SQLITE,
    Program { name: "sqlite-g", flags: &["-g", "-fdebug-compilation-dir=."], ..SQLITE },
    LUA,
    STB_IMAGE,
    Program { name: "stb_vorbis", source: "stb_vorbis.c", ..STB_IMAGE },
    EIGEN,
    Program {
        name: "quickjs",
        corpus: Some(Corpus::Untuned),
        source: "quickjs.c",
        headers: Headers::Package { name: "rquickjs-sys", folder: "." },
        flags: &["-D_GNU_SOURCE", "-DNDEBUG"],
    },
    Program {
        name: "tree-sitter",
        corpus: Some(Corpus::Untuned),
        source: "tree-sitter.c",
        headers: Headers::Package { name: "tree-sitter", folder: "include" },
        flags: &["-DNDEBUG"],
    },
    Program {
        name: "googletest",
        corpus: Some(Corpus::Untuned),
        source: "googletest.cpp",
        headers: Headers::System("/usr/src/googletest/googletest"),
        flags: &["-I/usr/src/googletest/googletest/include"],
    },
];

pub(crate) const SQLITE: Program = Program {
    name: "sqlite",
    corpus: Some(Corpus::Main),
    source: "sqlite.c",
    headers: Headers::Package { name: "libsqlite3-sys", folder: "sqlite3" },
    flags: &[],
};

pub(crate) const LUA: Program = Program {
    name: "lua",
    corpus: Some(Corpus::Main),
    source: "lua.c",
    headers: Headers::Package { name: "lua-src", folder: "lua-5.4.9" },
    flags: &["-DLUA_USE_POSIX"],
};

pub(crate) const STB_IMAGE: Program = Program {
    name: "stb_image",
    corpus: Some(Corpus::Main),
    source: "stb_image.c",
    headers: Headers::System("/usr/include"),
    flags: &[],
};

pub(crate) const EIGEN: Program = Program {
    name: "eigen",
    corpus: Some(Corpus::Main),
    source: "eigen.cpp",
    headers: Headers::System("/usr/include/eigen3"),
    flags: &["-DNDEBUG"],
};

pub(crate) const ZLIB: Program = Program {
    name: "zlib",
    corpus: None,
    source: "zlib.c",
    headers: Headers::Package { name: "libz-sys", folder: "src/zlib" },
    flags: &[],
};

pub(crate) const ZSTD: Program = Program {
    name: "zstd",
    corpus: None,
    source: "zstd.c",
    headers: Headers::Package { name: "zstd-sys", folder: "zstd/lib" },
    flags: &[],
};

pub(crate) struct Program {
    pub(crate) name: &'static str,
    /// `None` if it is only run. The main corpus then pins it.
    pub(super) corpus: Option<Corpus>,
    /// A file of `xtask/programs/corpus`, which includes the program's code.
    source: &'static str,
    headers: Headers,
    flags: &'static [&'static str],
}

/// Where a program's code is.
enum Headers {
    /// In a folder that a Debian package installs.
    System(&'static str),
    /// In a folder of a package that the corpus pins.
    Package { name: &'static str, folder: &'static str },
}

impl Program {
    /// Brings the program's module up to date.
    pub(crate) fn build(&self) -> Result<Module> {
        let folder = self.corpus.map_or_else(|| paths::workload(self.name), Corpus::folder);
        self.build_file(&self.source(), &folder, self.name)
    }

    /// Brings the module of a file that includes the program's headers up to date, in `folder`.
    pub(crate) fn build_file(&self, source: &Path, folder: &Path, name: &str) -> Result<Module> {
        // The preprocessed text stands for every header, whichever package it comes from.
        let text = self.command(source)?.args(["-O2", "-E"]).read()?;
        let key = (tool::version(CLANG)?, EMIT_RAW_IR, self.flags, text);
        Module::build(folder, name, key, |output| {
            self.command(source)?.args(EMIT_RAW_IR).arg("-o").arg(output).run()
        })
    }

    /// clang, with `source` as its input and the program's headers and flags.
    pub(crate) fn command(&self, source: &Path) -> Result<Command> {
        // The IR names its source, so it must not hold the path of the checkout.
        let (parent, file) = source.parent().zip(source.file_name()).context("not a file")?;
        let mut clang = Command::new(CLANG);
        clang.current_dir(parent).arg("-I").arg(self.headers()?).args(self.flags).arg(file);
        Ok(clang)
    }

    pub(crate) fn source(&self) -> PathBuf {
        paths::programs().join("corpus").join(self.source)
    }

    /// The folder of the program's headers, fetched if need be.
    pub(crate) fn headers(&self) -> Result<PathBuf> {
        match self.headers {
            Headers::System(folder) => Ok(folder.into()),
            Headers::Package { name, folder } => {
                Ok(fetch(self.corpus.unwrap_or(Corpus::Main), name)?.join(folder))
            }
        }
    }
}

/// The folder into which cargo unpacks a pinned package.
fn fetch(corpus: Corpus, name: &str) -> Result<PathBuf> {
    let packages = cargo::packages(&corpus.package(), &[])?;
    let package = packages.iter().find(|package| package["name"] == name);
    Ok(cargo::folder_of(package.with_context(|| format!("the package {name} is not pinned"))?)?
        .into())
}
