//! Hands a slot's lifetime markers on to its parts, where the lifetime can start more than once.
//!
//! Each start makes the slot `undef`. Without it, a part would keep what it held, which may be poison.

use std::ops::Range;

use gyre_cleanup::runs_once;
use gyre_edit::{Edit, Editor};
use gyre_ir::{Function, Inst, Intrinsic, Position, Type, Value};

use crate::slices::{Kind, Uses};

/// How many instructions after the start of a lifetime are searched for a part's first access.
const MOST_INSTS: usize = 32;

/// Whether a lifetime that `markers` bound can start after the slot has been written.
pub(crate) fn may_restart(editor: &Editor, markers: &[Inst]) -> bool {
    let function = editor.function();
    let mut starts = starts(function, markers);
    starts.next().is_some_and(|first| {
        starts.next().is_some() || !runs_once(editor, function.block_of(first))
    })
}

/// Repeats the markers for `home`, the new slot of `bytes`, unless each lifetime writes those first.
pub(crate) fn hand_on(editor: &mut Editor, uses: &Uses, bytes: &Range<u64>, home: Value) {
    let (function, ty) = (editor.function(), editor.function().ty(home));
    if starts(function, &uses.markers).all(|it| is_written_first(function, uses, it, bytes)) {
        return;
    }
    for &marker in &uses.markers {
        let intrinsic = editor.function().intrinsic(marker).expect("it is a marker");
        editor.insert_intrinsic(Position::Before(marker), intrinsic, &[ty], Type::VOID, &[home]);
    }
}

fn starts(function: &Function, markers: &[Inst]) -> impl Iterator<Item = Inst> {
    markers.iter().copied().filter(|&it| function.intrinsic(it) == Some(Intrinsic::LifetimeStart))
}

/// Whether the first access of a part after `start` is a write. An access covers each part that it touches.
fn is_written_first(function: &Function, uses: &Uses, start: Inst, bytes: &Range<u64>) -> bool {
    std::iter::successors(Some(start), |&it| function.next_inst(it))
        .filter(|&it| !function.op(it).is_debug())
        .take(MOST_INSTS)
        .filter_map(|inst| uses.slices.binary_search_by_key(&inst, |it| it.inst).ok())
        .map(|index| &uses.slices[index])
        .find(|slice| slice.bytes.contains(&bytes.start))
        .is_some_and(|slice| !matches!(slice.kind, Kind::Load(_) | Kind::CopyOut(_)))
}
