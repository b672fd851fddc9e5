//! Libraries and programs, with the commands that build and try each.

use std::path::PathBuf;

use anyhow::Result;

use super::site::{Optimizer, Site};
use crate::paths;

/// The scripts run in a copy of the sources, in the shell of [`Site::shell`].
pub(super) struct Project {
    pub(super) name: &'static str,
    source: Source,
    pub(super) build: &'static str,
    /// Its own tests, or a workload whose output does not depend on the compiler.
    pub(super) exercise: &'static str,
}

enum Source {
    /// A folder in a pinned package.
    Package(&'static str, &'static str),
    /// A folder that one of Debian's packages installs.
    Debian(&'static str),
    /// The Rust program of `difftest`.
    Workload,
}

/// Built by make, autoconf and CMake.
pub(super) const LIBRARIES: [Project; 7] = [
    Project {
        name: "bzip2",
        source: Source::Package("bzip2-sys", "bzip2-1.0.8"),
        build: "make CC=$CC bzip2",
        exercise: r#"make CC=$CC test; ./bzip2 < "$SAMPLE" | ./bzip2 -d | cmp - "$SAMPLE""#,
    },
    Project {
        name: "lz4",
        source: Source::Package("lz4-sys", "liblz4"),
        build: "make -C tests fuzzer frametest",
        exercise: "tests/fuzzer -s1 -i100; tests/frametest -s1 -i100",
    },
    Project {
        name: "expat",
        source: Source::Package("expat-sys", "expat"),
        build: "sh configure; make",
        exercise: "make check",
    },
    Project {
        name: "libdeflate",
        source: Source::Package("libdeflate-sys", "libdeflate"),
        build: "cmake -B build -DCMAKE_BUILD_TYPE=Release -DLIBDEFLATE_BUILD_TESTS=ON \
                -DLIBDEFLATE_BUILD_SHARED_LIB=OFF; cmake --build build",
        // The test that is left out compares times.
        exercise: "ctest --test-dir build --no-tests=error --output-on-failure -E slow",
    },
    Project {
        name: "oniguruma",
        source: Source::Package("onig_sys", "oniguruma"),
        build: "cmake -B build -DCMAKE_BUILD_TYPE=Release; cmake --build build",
        exercise: "for test in test_utf8 test_syntax test_back testc testcu; do build/test/$test; done",
    },
    Project {
        name: "googletest",
        source: Source::Debian("/usr/src/googletest"),
        build: "cmake -B build -DCMAKE_BUILD_TYPE=Release -DBUILD_GMOCK=OFF -Dgtest_build_tests=ON; \
                cmake --build build -t gtest_unittest googletest-printers-test",
        exercise: "build/googletest/gtest_unittest; build/googletest/googletest-printers-test",
    },
    ZSTANDARD,
];

const ZSTANDARD: Project = Project {
    name: "Zstandard",
    source: Source::Package("zstd-sys", "zstd"),
    build: r#"$CC -O2 -Ilib lib/{common,compress,decompress}/*.c lib/decompress/*.S \
              "$PROGRAMS"/ecosystem/zstd.c -o zstd"#,
    exercise: r#"./zstd < "$SAMPLE""#,
};

/// Those whose builds are timed.
pub(super) const TIMED: [Project; 7] = [
    Project {
        name: "SQLite",
        source: Source::Package("libsqlite3-sys", "sqlite3"),
        build: r#"$CC -O2 -I. sqlite3.c "$PROGRAMS"/sqlite/main.c -lm -o sqlite"#,
        exercise: r#"./sqlite 20 < "$PROGRAMS"/sqlite/workload.sql | cksum"#,
    },
    Project {
        name: "Lua",
        source: Source::Package("lua-src", "lua-5.4.9"),
        build: r#"$CC -O2 -DLUA_USE_POSIX -I. *.c "$PROGRAMS"/lua/main.c -lm -o lua"#,
        exercise: r#"./lua 20 < "$PROGRAMS"/lua/workload.lua | cksum"#,
    },
    ZSTANDARD,
    Project {
        name: "GoogleTest (C++)",
        source: Source::Debian("/usr/src/googletest/googletest"),
        build: "$CXX -O2 -I. -Iinclude src/gtest-all.cc src/gtest_main.cc samples/sample8_unittest.cc",
        exercise: "./a.out --gtest_repeat=5000 --gtest_print_time=0 | cksum",
    },
    Project {
        name: "regex-automata and num-bigint",
        source: Source::Workload,
        build: CARGO_BUILD,
        exercise: "$(find target -path '*/release/workload') 20",
    },
    Project {
        name: "pulldown-cmark",
        source: Source::Package("pulldown-cmark", "."),
        build: CARGO_BUILD,
        exercise: r#"$(find target -path '*/release/pulldown-cmark') < "$SAMPLE" | cksum"#,
    },
    Project {
        name: "hexyl",
        source: Source::Package("hexyl", "."),
        build: CARGO_BUILD,
        exercise: r#"$(find target -path '*/release/hexyl') --color=always "$SAMPLE" | cksum"#,
    },
];

/// LTO is off on both sides, since `cargo gyre` has none.
const CARGO_BUILD: &str =
    "CARGO_PROFILE_RELEASE_LTO=false $CARGO_WITH build --release --locked --target-dir target";

impl Project {
    /// A fresh copy of the sources, for one optimizer to build.
    pub(super) fn copy(&self, site: &Site, optimizer: Optimizer) -> Result<PathBuf> {
        let source = match self.source {
            Source::Package(name, folder) => site.package(name)?.join(folder),
            Source::Debian(folder) => folder.into(),
            Source::Workload => paths::programs(),
        };
        let name = self.name.replace(|it: char| !it.is_alphanumeric(), "-");
        site.copy(&source, &format!("{name}-{optimizer}"))
    }

    pub(super) fn test(&self, site: &Site) -> Result<String> {
        let folder = self.copy(site, Optimizer::Gyre)?;
        site.run(&folder, self.build)?;
        site.run(&folder, self.exercise)?;
        Ok("builds and passes".into())
    }
}
