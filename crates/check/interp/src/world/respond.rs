//! What unknown code does when it is called.

use gyre_ir::entity::Entity;

use super::{Exposure, Fill, Memory, ObjectId, Origin, World, derive_key};
use crate::Event;
use crate::event::{Abilities, Request, Unwinding};

/// How often a call that has a handler throws, in percent.
const THROWS: u64 = 10;
/// A call changes at most this many of the oldest objects and of the newest, to bound its cost.
const REACH: usize = 24;

/// How the world ends an event.
#[derive(Clone, Copy)]
pub(crate) enum Response {
    /// The key decides the result.
    Return(u64),
    Unwind,
    Exit,
}

/// Answers the original's `request`, and changes memory in the same way for it and the new function.
pub(crate) fn respond(
    world: &World,
    request: &Request,
    memory: &mut Memory,
    mut new: Option<(&Event, &mut Memory)>,
) -> Response {
    let number = world.replies.replace(world.replies.get() + 1);
    let key = derive_key(number, "reply");
    let mut rng = world.rng(key);
    let clobbers = rng.chance(world.style().clobber);
    let passed = |abilities| {
        request.passed(abilities).filter_map(|(operand, pointer)| {
            let id = world.target(pointer)?;
            let counterpart =
                new.as_ref().and_then(|new| world.target(new.0.operands[operand].as_pointer()?));
            Some((id, counterpart.unwrap_or(id)))
        })
    };
    // A stack object is usually passed so that it gets filled in.
    let is_changed =
        |&(id, _): &(ObjectId, _)| clobbers || world.object(id).origin == Origin::Stack;
    let mut changed: Vec<(ObjectId, ObjectId)> =
        passed(Abilities::WRITE).filter(is_changed).collect();
    for (id, counterpart) in passed(Abilities::READ | Abilities::WRITE | Abilities::CAPTURE) {
        world.escape(id, counterpart);
    }
    if clobbers && request.elsewhere.allows(Abilities::WRITE) {
        world.clobbers.set(world.clobbers.get() + 1);
        let count = world.objects.borrow().len();
        let ends = (0..count.min(REACH)).chain(count.saturating_sub(REACH).max(REACH)..count);
        for id in ends.map(ObjectId::from_index) {
            if world.exposure(id) == Exposure::Shared && !request.unreachable.contains(&id) {
                changed.push((id, world.counterpart(id).unwrap_or(id)));
            }
        }
    }
    for (id, counterpart) in changed {
        if !world.object(id).is_constant && memory.fill(id) != Fill::Dead {
            let fill = Fill::Rewritten(derive_key(key, world.object(id).key));
            memory.refill(id, fill);
            if let Some((_, memory)) = &mut new {
                memory.refill(counterpart, fill);
            }
        }
    }
    let (may_throw, has_handler) =
        (request.unwinding != Unwinding::Impossible, request.unwinding == Unwinding::ToHandler);
    if request.may_exit || may_throw && !has_handler {
        world.last_way_out.set(Some(number));
    }
    if world.input.way_out == Some(number) && world.last_way_out.get() == Some(number) {
        let throws = !request.may_exit || may_throw && !has_handler && rng.chance(50);
        return if throws { Response::Unwind } else { Response::Exit };
    }
    if has_handler && rng.chance(THROWS) { Response::Unwind } else { Response::Return(key) }
}
