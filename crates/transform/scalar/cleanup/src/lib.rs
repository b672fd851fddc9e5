//! The small passes that go before and after loop passes: `instsimplify`, `dce` and `adce`.
//!
//! It also has the edits that several passes share.

mod adce;
mod dce;
mod debug;
mod instsimplify;
mod transfers;

pub use adce::Adce;
pub use dce::Dce;
pub use debug::{Assignment, mark_unknown};
pub use instsimplify::{InstSimplify, simplify_insts};
pub use transfers::{Address, Bytes, insert_offset, insert_transfer};
