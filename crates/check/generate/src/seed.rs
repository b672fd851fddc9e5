//! Programs from a plain seed, for use outside a property.

use std::fmt::{Debug, Display};

use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{Features, Program, programs};

/// A runner that always draws the same cases for one seed, and writes no files.
pub fn runner(seed: u64, cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_local_rejects: u32::MAX,
        max_shrink_iters: 10_000,
        ..Config::default()
    })
}

impl Program {
    /// The program of a seed.
    pub fn from_seed(seed: u64, features: Features) -> Self {
        Seeded::new(seed, features).program()
    }
}

/// The module of a seed, with the means to shrink it.
pub struct Seeded<T = Program>(Box<dyn ValueTree<Value = T>>);

impl Seeded {
    /// Draws from [`programs`]. The same arguments always give the same program.
    pub fn new(seed: u64, features: Features) -> Self {
        Self::draw(seed, &programs(features))
    }
}

impl<T: Debug + Display> Seeded<T> {
    /// Draws from any strategy.
    pub fn draw(seed: u64, strategy: &BoxedStrategy<T>) -> Self {
        Self(strategy.new_tree(&mut runner(seed, 1)).expect("no case is filtered out"))
    }

    /// The module.
    pub fn program(&self) -> T {
        self.0.current()
    }

    /// A smallest program that still `fails`, given that this one does.
    pub fn shrink(mut self, mut fails: impl FnMut(&T) -> bool) -> T {
        let mut smallest = self.program();
        let mut has_next = self.0.simplify();
        while has_next {
            let candidate = self.program();
            has_next = if candidate.to_string() == smallest.to_string() || fails(&candidate) {
                smallest = candidate;
                self.0.simplify()
            } else {
                self.0.complicate()
            };
        }
        smallest
    }
}
