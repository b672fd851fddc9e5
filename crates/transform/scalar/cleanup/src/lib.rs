//! The small passes that go before and after loop passes: `instsimplify`, `dce` and `simplifycfg`.

mod bypass;
mod dce;
mod debug;
mod instsimplify;
mod simplifycfg;

pub use dce::Dce;
pub use debug::{Assignment, mark_unknown};
pub use instsimplify::{InstSimplify, simplify_insts};
pub use simplifycfg::SimplifyCfg;
