//! The small passes that go before and after loop passes: `instsimplify`, `dce` and `adce`.
//!
//! It also has the edits and questions that several passes share.

mod adce;
mod dce;
mod debug;
mod flow;
mod instsimplify;
mod transfers;

pub use adce::Adce;
pub use dce::Dce;
pub use debug::{Assignment, mark_unknown};
pub use flow::{dominates, runs_once};
pub use instsimplify::{InstSimplify, simplify_insts};
pub use transfers::{Address, Bytes, insert_offset, insert_transfer};
