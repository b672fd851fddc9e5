//! Makes one slot of two, where one is copied whole to the other.
//!
//! This is a register allocator's coalescing. A slot is *live* where a read of it can follow before it
//! is wholly overwritten or its lifetime starts or ends. Two slots can share their bytes if neither is
//! written while the other is live, except by a copy of the other, after which both hold the same.

use gyre_alias::{Location, Transfer, TransferSource};
use gyre_cleanup::{Address, dominates, runs_once};
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Function, Inst, ModRef, Position, Value};
use smallvec::SmallVec;

use crate::slot::{Slot, raise_align};
use crate::undefined::undefine;

/// In how many blocks a slot may be live.
const MOST_BLOCKS: usize = 256;

pub(crate) struct Plan {
    /// The starts of a lifetime after which a slot may be read unwritten, and must still be `undef`.
    restarts: SmallVec<[Inst; 2]>,
}

pub(crate) fn plan(editor: &Editor, target: &Slot, source: &Slot) -> Option<Plan> {
    let (function, mut restarts) = (editor.function(), SmallVec::new());
    if !can_merge(function, target, source) {
        return None;
    }
    let is_first = |start| {
        let mut accesses = target.accesses.iter().chain(&source.accesses);
        runs_once(editor, function.block_of(start))
            && accesses.all(|it| !it.1.contains(ModRef::WRITE) || dominates(editor, start, it.0))
    };
    for (slot, other) in [(target, source), (source, target)] {
        let mut starts = slot.starts(function).filter(|&it| !is_first(it)).peekable();
        if starts.peek().is_none() {
            continue;
        }
        let live = Liveness::of(function, slot)?;
        let own: SmallVec<[Inst; 2]> =
            starts.filter(|&it| live.is_live_after(function, it)).collect();
        if !own.is_empty() {
            let live = Liveness::of(function, other)?;
            if own.iter().any(|&it| live.is_live_after(function, it)) {
                return None;
            }
        }
        restarts.extend(own);
    }
    Some(Plan { restarts })
}

fn can_merge(function: &Function, target: &Slot, source: &Slot) -> bool {
    let spares = |writer: &Slot, other: &Slot| {
        let mut writes = writer
            .accesses
            .iter()
            .filter(|it| it.1.contains(ModRef::WRITE) && !is_move(function, it.0, writer, other))
            .peekable();
        writes.peek().is_none()
            || Liveness::of(function, other).is_some_and(|live| {
                writes.all(|&(write, _)| {
                    !other.is_accessed_by(write) && !live.is_live_after(function, write)
                })
            })
    };
    target.inst != source.inst
        && function.ty(target.inst.value()) == function.ty(source.inst.value())
        && !(target.is_compared && source.is_compared)
        && spares(target, source)
        && spares(source, target)
}

/// Whether `inst` copies all of `source` to `target`.
fn is_move(function: &Function, inst: Inst, target: &Slot, source: &Slot) -> bool {
    Transfer::of(function, inst).is_some_and(|it| {
        (it.target, it.source, it.size)
            == (target.inst.value(), TransferSource::Memory(source.inst.value()), Some(target.size))
    })
}

pub(crate) fn apply(editor: &mut Editor, target: &Slot, source: &Slot, length: Value, plan: &Plan) {
    let (kept, gone) = if editor.function().precedes(source.inst, target.inst) {
        (source, target)
    } else {
        (target, source)
    };
    kept.drop_promises(editor);
    gone.drop_promises(editor);
    for &(inst, _) in &kept.accesses {
        let function = editor.function();
        if is_move(function, inst, kept, gone) || is_move(function, inst, gone, kept) {
            editor.erase(inst);
        }
    }
    for &start in &plan.restarts {
        undefine(editor, Position::Before(start), Address(kept.inst.value(), kept.align), length);
    }
    raise_align(editor, kept.inst, gone.align);
    editor.drop_lifetime_markers(kept.inst.value());
    gone.replace(editor, kept.inst.value());
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Read,
    /// What the slot held before is lost.
    Kill,
}

struct Liveness {
    /// By block, and then in order.
    events: SmallVec<[(Block, Inst, Event); 16]>,
    live_out: Set<Block>,
}

impl Liveness {
    fn of(function: &Function, slot: &Slot) -> Option<Self> {
        let accesses = slot.accesses.iter().filter_map(|&(inst, access)| {
            match access.contains(ModRef::READ) {
                true => Some((inst, Event::Read)),
                false => overwrites(function, inst, slot).then_some((inst, Event::Kill)),
            }
        });
        let events = accesses.chain(slot.markers.iter().map(|&it| (it, Event::Kill)));
        let mut events: SmallVec<[_; 16]> =
            events.map(|(inst, event)| (function.block_of(inst), inst, event)).collect();
        events.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| function.order_in_block(a.1, b.1)).then(a.2.cmp(&b.2))
        });
        let firsts = events.chunk_by(|a, b| a.0 == b.0).map(|it| it[0]);
        let mut live_in: Vec<Block> =
            firsts.filter(|it| it.2 == Event::Read).map(|it| it.0).collect();
        let mut live_out = Set::default();
        while let Some(block) = live_in.pop() {
            for source in function.predecessors(block) {
                if live_out.insert(source)
                    && events.binary_search_by_key(&source, |it| it.0).is_err()
                {
                    live_in.push(source);
                }
                if live_out.len() > MOST_BLOCKS {
                    return None;
                }
            }
        }
        Some(Self { events, live_out })
    }

    fn is_live_after(&self, function: &Function, inst: Inst) -> bool {
        let block = function.block_of(inst);
        let next = self.events.iter().find(|it| it.0 == block && function.precedes(inst, it.1));
        next.map_or_else(|| self.live_out.contains(&block), |it| it.2 == Event::Read)
    }
}

/// Whether `inst` writes every byte of `slot`.
fn overwrites(function: &Function, inst: Inst, slot: &Slot) -> bool {
    let written = Location::of(function, inst)
        .or_else(|| Some(Transfer::of(function, inst)?.written(function)));
    written
        .is_some_and(|it| (it.base, it.offset, it.size) == (slot.inst.value(), 0, Some(slot.size)))
}
