//! What unknown code does when it is called.

use gyre_ir::ModRef;
use gyre_ir::entity::Entity;

use super::{Exposure, Fill, Memory, ObjectId, World, derive_key};
use crate::Event;
use crate::event::Request;

/// How often a call that has a handler throws, in percent.
const THROWS: u64 = 10;
/// A call changes at most this many of the oldest objects and of the newest, to bound its cost.
const REACH: usize = 24;

/// The world's part in an event.
#[derive(Clone, Copy)]
pub(crate) struct Response {
    /// Decides the result.
    pub(crate) key: u64,
    pub(crate) unwinds: bool,
}

/// Answers the original's `request`, and changes memory in the same way for it and the new function.
pub(crate) fn respond(
    world: &World,
    request: &Request,
    memory: &mut Memory,
    mut new: Option<(&Event, &mut Memory)>,
) -> Response {
    let key = derive_key(world.replies.replace(world.replies.get() + 1), "reply");
    let mut dice = world.dice(key);
    let clobbers = dice.chance(world.style().clobber);
    let target =
        |event: &Event, operand: usize| world.target(event.operands[operand].as_pointer()?);
    let mut changed: Vec<(ObjectId, ObjectId)> = Vec::new();
    for loan in &request.loans {
        let Some(id) = target(&request.event, loan.operand) else { continue };
        let counterpart = new.as_ref().and_then(|new| target(new.0, loan.operand)).unwrap_or(id);
        // A stack object is usually lent so that it gets filled in.
        let is_output = world.object(id).origin == super::Origin::Stack;
        if loan.access.contains(ModRef::WRITE) && (clobbers || is_output) {
            changed.push((id, counterpart));
        }
        if loan.is_kept {
            world.escape(id, counterpart);
        }
    }
    if clobbers && request.shared.contains(ModRef::WRITE) {
        world.clobbers.set(world.clobbers.get() + 1);
        let count = world.objects.borrow().len();
        let ends = (0..count.min(REACH)).chain(count.saturating_sub(REACH).max(REACH)..count);
        let shared =
            ends.map(ObjectId::from_index).filter(|&id| world.exposure(id) == Exposure::Shared);
        changed.extend(shared.map(|id| (id, world.counterpart(id).unwrap_or(id))));
    }
    for (id, counterpart) in changed {
        if !world.object(id).is_constant && memory.fill(id) != Fill::Dead {
            let fill = Fill::Rewritten(derive_key(key, world.object(id).key));
            memory.refill(id, fill);
            new.iter_mut().for_each(|new| new.1.refill(counterpart, fill));
        }
    }
    Response { key, unwinds: request.may_unwind && dice.chance(THROWS) }
}
