//! The small passes that go before and after loop passes: `instsimplify` and `dce`.

mod dce;
mod debug;
mod instsimplify;

pub use dce::Dce;
pub use debug::{Assignment, mark_unknown};
pub use instsimplify::{InstSimplify, simplify_insts};
