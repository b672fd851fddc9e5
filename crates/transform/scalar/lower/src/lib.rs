//! Replaces the intrinsics that only tell the optimizer something, or ask it something.

mod constant;
mod expect;
mod object_size;

use gyre_ir::{Function, Inst, Intrinsic};

pub use constant::LowerConstantIntrinsics;
pub use expect::LowerExpect;

/// The calls of any of `intrinsics`. Most functions are seen to have none without a walk.
fn calls_of(function: &Function, intrinsics: [Intrinsic; 2]) -> Vec<Inst> {
    let is_wanted = |found: Option<Intrinsic>| found.is_some_and(|it| intrinsics.contains(&it));
    let mut globals = function.constants().filter_map(|it| function.as_global(it.0));
    if !intrinsics.iter().any(|&it| function.module().may_call(it))
        || !globals.any(|id| is_wanted(function.module().global(id).intrinsic()))
    {
        return Vec::new();
    }
    let insts = function.blocks().flat_map(|block| function.insts(block));
    insts.filter(|&inst| is_wanted(function.intrinsic(inst))).collect()
}
