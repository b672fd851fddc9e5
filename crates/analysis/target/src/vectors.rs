//! Vector units, caches, and what operations cost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Target;

/// A class of operations that cost about the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Operation {
    /// Integer addition, subtraction and logic.
    Add,
    /// An integer comparison.
    Compare,
    /// `select`
    Select,
    /// An integer minimum, maximum or absolute value.
    MinMax,
    /// Integer multiplication.
    Multiply,
    /// A shift by the same amount in every lane.
    Shift,
    /// A shift by an amount for each lane.
    VariableShift,
    /// Saturating addition or subtraction.
    Saturate,
    /// Counting or reversing bits.
    BitCount,
    /// Integer division by a variable.
    Divide,
    /// Integer division by a constant.
    DivideByConstant,
    /// Floating-point addition, multiplication, comparison, minimum or maximum.
    Float,
    /// `llvm.fmuladd`
    MultiplyAdd,
    /// `llvm.fma`, which rounds once.
    Fused,
    /// Floating-point division or square root.
    FloatDivide,
    /// Rounding to a whole number.
    Round,
    /// Between signed integers and floats. The lane is the integer.
    Convert,
    /// Between unsigned integers and floats. The lane is the integer.
    ConvertUnsigned,
    /// Doubling or halving the width of lanes. The lane is the wider.
    Resize,
    /// Any permutation of the lanes of one or two registers.
    Shuffle,
    /// Moving one lane to or from a scalar register.
    Lane,
    /// A load.
    Load,
    /// A store.
    Store,
    /// A load of some lanes only.
    MaskedLoad,
    /// A store of some lanes only.
    MaskedStore,
    /// A conditional branch on data.
    Branch,
}

/// Costs for lanes of 8, 16, 32 and 64 bits, in the time of one integer addition. Zero means none.
pub(crate) type Costs = BTreeMap<Operation, [u16; 4]>;

/// What a scalar operation costs if the target has no instruction for it.
const LIBRARY_CALL: u32 = 20;

/// One generation of a processor's vector instructions. It has all that earlier ones have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Generation {
    name: String,
    /// The features that turn it on. The first also turns it off.
    features: Vec<String>,
    #[serde(default)]
    cpus: Vec<String>,
    /// Whether every processor of the target has it.
    #[serde(default)]
    baseline: bool,
    bits: u16,
    registers: u16,
    interleave: u16,
    #[serde(default)]
    costs: Costs,
}

/// Sizes in bytes of the data caches that one core sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caches {
    /// One line.
    pub line: u32,
    /// The first level.
    pub first: u32,
    /// The second level.
    pub second: u32,
}

impl Default for Caches {
    fn default() -> Self {
        Self { line: 64, first: 32 << 10, second: 256 << 10 }
    }
}

/// The vector instructions of one processor.
#[derive(Clone, Copy, Debug)]
pub struct VectorUnit<'t> {
    /// Its name, such as `avx2`.
    pub name: &'t str,
    /// The width of the registers that are worth using.
    pub bits: u32,
    /// How many registers there are.
    pub registers: u32,
    /// How many independent vectors a loop should work on at most.
    pub interleave: u32,
    generations: &'t [Generation],
}

impl VectorUnit<'_> {
    /// The cost of an operation on one register, unless it must be done lane by lane.
    pub fn cost(&self, operation: Operation, lane_bits: u32) -> Option<u32> {
        self.generations.iter().rev().find_map(|it| it.costs.get(&operation)).and_then(|costs| {
            let column = [8, 16, 32, 64].iter().position(|&it| it == lane_bits)?;
            Some(u32::from(costs[column])).filter(|&cost| cost > 0)
        })
    }
}

impl Target {
    /// The vector unit of a function with this `target-cpu` and these `target-features`.
    pub fn vector_unit(&self, cpu: &[u8], features: &[u8]) -> Option<VectorUnit<'_>> {
        let names = |list: &[String], name: &[u8]| list.iter().any(|it| it.as_bytes() == name);
        let count_up_to = |has: &dyn Fn(&Generation) -> bool| {
            self.vectors.iter().rposition(has).map_or(0, |last| last + 1)
        };
        let mut count = count_up_to(&|it| it.baseline || names(&it.cpus, cpu));
        for feature in features.split(|&byte| byte == b',') {
            match feature {
                b"+soft-float" => return None,
                [b'+', name @ ..] => {
                    count = count.max(count_up_to(&|it| names(&it.features, name)))
                }
                [b'-', name @ ..] => {
                    let is_off =
                        |it: &Generation| names(&it.features[..it.features.len().min(1)], name);
                    count = count.min(self.vectors.iter().position(is_off).unwrap_or(count));
                }
                _ => {}
            }
        }
        let generations = &self.vectors[..count];
        let newest = generations.last().filter(|it| it.bits >= 16)?;
        Some(VectorUnit {
            name: &newest.name,
            bits: newest.bits.into(),
            registers: newest.registers.into(),
            interleave: newest.interleave.max(1).into(),
            generations,
        })
    }

    /// The feature that turns on each generation of vector instructions, oldest first.
    pub fn vector_features(&self) -> impl Iterator<Item = &str> {
        self.vectors.iter().filter_map(|it| it.features.first()).map(String::as_str)
    }

    /// The cost of an operation on one scalar. It is one unless the target says otherwise.
    pub fn scalar_cost(&self, operation: Operation, bits: u32) -> u32 {
        let column = [8, 16, 32].iter().position(|&it| bits <= it).unwrap_or(3);
        match self.scalar_costs.get(&operation).map_or(1, |costs| costs[column]) {
            0 => LIBRARY_CALL,
            cost => u32::from(cost) * bits.div_ceil(64).max(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit(triple: &str, cpu: &str, features: &str) -> Option<VectorUnit<'static>> {
        Target::of_triple(triple).vector_unit(cpu.as_bytes(), features.as_bytes())
    }

    #[test]
    fn the_cpu_and_then_each_feature_choose_the_unit() {
        let name = |cpu, features| unit("x86_64", cpu, features).map(|it| it.name);
        assert_eq!(name("", ""), Some("sse2"));
        assert_eq!(name("x86-64-v3", ""), Some("avx2"));
        assert_eq!(name("x86-64", "+avx"), Some("sse4.1"));
        assert_eq!(name("x86-64", "+avx512bw,+sse2"), Some("avx512"));
        assert_eq!(name("znver4", "-avx512f"), Some("avx2"));
        assert_eq!(name("haswell", "+avx2,-sse2"), None);
        assert_eq!(name("haswell", "+soft-float"), None);
        assert_eq!(unit("aarch64", "", "").map(|it| it.name), Some("neon"));
        assert!(unit("aarch64", "", "-neon").is_none());
        assert!(unit("riscv64", "", "+v").is_none());
    }

    #[test]
    fn a_generation_inherits_costs() {
        let [old, new] = ["", "+avx2"].map(|it| unit("x86_64", "", it).unwrap());
        assert_eq!(new.cost(Operation::Add, 32), old.cost(Operation::Add, 32));
        assert_eq!(old.cost(Operation::MaskedStore, 32), None);
        assert!(new.cost(Operation::MaskedStore, 32).is_some());
    }
}
