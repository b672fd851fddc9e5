//! Popular crates, which must pass their own tests under `cargo gyre test`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::site::Site;

/// Each is small, and is published with its tests and all that they read.
pub(super) const NAMES: [&str; 27] = [
    "adler2",
    "aho-corasick",
    "arrayvec",
    "bit-vec",
    "byteorder",
    "bytes",
    "crc32fast",
    "either",
    "fixedbitset",
    "fnv",
    "heck",
    "httparse",
    "indexmap",
    "itoa",
    "memchr",
    "num-bigint",
    "num-integer",
    "num-traits",
    "regex-syntax",
    "rustc-demangle",
    "semver",
    "shlex",
    "siphasher",
    "slab",
    "smallvec",
    "strsim",
    "unicode-segmentation",
];

/// Only benchmarks use this, and it takes longer to build than most of the crates.
const BENCHMARK_HARNESS: &str = "criterion";

/// Doctests are left out, since rustdoc compiles them without a wrapper.
pub(super) fn test(site: &Site, name: &str) -> Result<String> {
    let folder = site.copy(site.package(name)?, name)?;
    drop_benchmark_harness(&folder.join("Cargo.toml"))?;
    // The crates share a target folder, so that what several depend on is built once.
    let script = "cargo gyre test --quiet --tests --target-dir ../target";
    let log = site.run(&folder, &format!("RUSTFLAGS=--cap-lints=allow {script}"))?;
    let counts = log.lines().filter_map(|line| line.strip_prefix("test result: ok. "));
    let passed: usize = counts.filter_map(|it| it.split(' ').next()?.parse::<usize>().ok()).sum();
    ensure!(passed > 0, "no test ran\n{log}");
    Ok(format!("{passed} tests"))
}

fn drop_benchmark_harness(manifest: &Path) -> Result<()> {
    fn drop_from(table: &mut toml::Table) {
        table.remove(BENCHMARK_HARNESS);
        for inner in table.iter_mut().filter_map(|(_, value)| value.as_table_mut()) {
            drop_from(inner);
        }
    }
    let mut table = fs::read_to_string(manifest)?.parse()?;
    drop_from(&mut table);
    Ok(fs::write(manifest, table.to_string())?)
}
