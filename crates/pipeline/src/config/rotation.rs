//! The options of `loop-rotate`.

use clap::{ArgAction::Set, Args};
use gyre_loop_rotate::LoopRotate;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Rotation")]
#[group(skip)]
pub(super) struct Rotation {
    /// The largest header to copy [default: 16]
    #[arg(long, value_name = "SIZE")]
    rotation_max_header_size: u32,
    /// Rotate until the latch's exit is a normal one [default: only with -O]
    #[arg(long)]
    loop_rotate_multi: Option<bool>,
    /// Do not copy a header that has a call which may be inlined
    #[arg(long, action = Set)]
    rotation_prepare_for_lto: bool,
}

impl Default for Rotation {
    fn default() -> Self {
        let usual = LoopRotate::default();
        Self {
            rotation_max_header_size: usual.max_header_size,
            loop_rotate_multi: usual.repeats,
            rotation_prepare_for_lto: usual.prepares_for_lto,
        }
    }
}

impl Rotation {
    pub(super) fn options(&self) -> LoopRotate {
        LoopRotate {
            max_header_size: self.rotation_max_header_size,
            repeats: self.loop_rotate_multi,
            prepares_for_lto: self.rotation_prepare_for_lto,
            ..LoopRotate::default()
        }
    }
}
