//! Each kind of processor: how it wants loops unrolled, its vector units and its caches.
//!
//! The data is in `targets/*.ron`.

mod stored;
mod vectors;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use stored::{RonError, Version, read_ron};
pub use vectors::{Caches, Operation, VectorUnit};

/// Each is read when a search first reaches it, which spares a small module some of its time.
static BUILT_IN: [LazyLock<Target>; 2] = [
    LazyLock::new(|| built_in(include_str!("../targets/x86-64.ron"))),
    LazyLock::new(|| built_in(include_str!("../targets/aarch64.ron"))),
];
static GENERIC: LazyLock<Target> =
    LazyLock::new(|| built_in(include_str!("../targets/generic.ron")));

fn built_in(text: &str) -> Target {
    Target::from_ron(text).expect("a built-in target is valid")
}

/// A kind of processor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    version: Version<1>,
    /// Its name.
    pub name: String,
    /// The first words of the triples that choose it.
    #[serde(default)]
    pub architectures: Vec<String>,
    #[serde(default)]
    unrolling: Unrolling,
    /// Its data caches.
    #[serde(default)]
    pub caches: Caches,
    #[serde(default)]
    scalar_costs: vectors::Costs,
    /// Oldest first.
    #[serde(default)]
    vectors: Vec<vectors::Generation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Unrolling {
    loops_without_calls: Tuning,
    loops_with_calls: Tuning,
}

/// A target's defaults for the options of the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    /// Whether to unroll by a factor when the trip count is a constant.
    pub partial: bool,
    /// Whether to unroll with a remainder when it is not.
    pub runtime: bool,
    /// Whether to unroll fully by an upper bound on the trip count.
    pub upper_bound: bool,
    /// Whether run-time unrolling takes a small loop that also leaves when it finds something.
    pub search_loops: bool,
    /// The size limit for partial and run-time unrolling.
    pub partial_threshold: u32,
    /// The factor to try first at run time.
    pub runtime_count: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            partial: false,
            runtime: false,
            upper_bound: false,
            search_loops: false,
            partial_threshold: 150,
            runtime_count: 8,
        }
    }
}

impl Target {
    /// Reads a target file.
    pub fn from_ron(text: &str) -> Result<Self, RonError> {
        read_ron(&ron::Options::default(), text)
    }

    /// The built-in target for a triple.
    pub fn of_triple(triple: &str) -> &'static Self {
        let architecture = triple.split('-').next().unwrap_or_default();
        let is_named = |target: &&Self| target.architectures.iter().any(|it| it == architecture);
        BUILT_IN.iter().map(LazyLock::force).find(is_named).unwrap_or_else(|| &GENERIC)
    }

    /// How it wants a loop with or without calls unrolled.
    pub fn tuning(&self, has_calls: bool) -> Tuning {
        if has_calls { self.unrolling.loops_with_calls } else { self.unrolling.loops_without_calls }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triple_chooses_the_target() {
        let name = |triple| Target::of_triple(triple).name.as_str();
        assert_eq!(name("x86_64-unknown-linux-gnu"), "x86-64");
        assert_eq!(name("arm64-apple-macosx"), "aarch64");
        assert_eq!(name("riscv64"), "generic");
        assert_eq!(name(""), "generic");
    }

    /// Users keep such files, so this text must never stop meaning the same.
    #[test]
    fn version_one_is_read_whole() {
        let text = "Target(version: 1, name: \"a\", architectures: [\"b\"], unrolling: (\r\n\
            loops_without_calls: (partial: true, runtime: true, upper_bound: true,\r\n\
            \tsearch_loops: true, partial_threshold: 9, runtime_count: 2), loops_with_calls: ()))";
        let target = Target::from_ron(text).unwrap();
        let [partial, runtime, upper_bound, search_loops] = [true; 4];
        let (partial_threshold, runtime_count) = (9, 2);
        let all = Tuning {
            partial,
            runtime,
            upper_bound,
            search_loops,
            partial_threshold,
            runtime_count,
        };
        assert_eq!([target.tuning(false), target.tuning(true)], [all, Tuning::default()]);
        assert!(target.vector_unit(b"", b"").is_none());
    }

    #[test]
    fn a_later_version_is_refused() {
        let error = Target::from_ron("(\n  version: 2, name: \"a\")").unwrap_err();
        assert_eq!(error.line, 2);
        assert!(error.message.contains("version 2"), "{error}");
    }
}
