//! Stack slots that need not exist: those that are only written, or only copied from a constant.

use gyre_fold::strip_constant_offsets;
use gyre_ir::{ConstantKind, Function, GlobalKind, Inst, Int, Intrinsic, Op, Value};
use smallvec::{SmallVec, smallvec};

use crate::pattern::Node;

/// How often a slot may be copied from its constant. Threading a jump repeats such a copy.
const MOST_COPIES: usize = 8;

/// How to be rid of a slot.
pub(crate) struct Removal {
    /// Its writes and lifetime markers, which are to be erased.
    pub(crate) writes: Vec<Inst>,
    /// The constant memory that its readers are to read instead. `None` if it has no readers.
    pub(crate) source: Option<Value>,
}

/// What one use of an address does with the memory there.
enum Role {
    Address,
    Marker,
    Read,
    Write,
}

pub(crate) fn plan(slot: Node) -> Option<Removal> {
    let function = slot.function();
    let (mut markers, mut writes) = (SmallVec::<[Inst; 4]>::new(), SmallVec::<[Inst; 4]>::new());
    let mut is_read = false;
    let mut addresses: SmallVec<[Value; 8]> = smallvec![slot.value];
    while let Some(address) = addresses.pop() {
        for site in function.uses(address) {
            let user = function.user(site);
            match role(slot.at(user.value()), function.operand_index(site))? {
                Role::Address => addresses.push(user.value()),
                Role::Marker => markers.push(user),
                Role::Read => is_read = true,
                Role::Write => writes.push(user),
            }
            if is_read && writes.len() > 1 && !is_repeated(function, &writes) {
                return None;
            }
        }
    }
    let source = match is_read {
        true => Some(constant_source(slot, slot.at(writes.first()?.value()))?),
        false => None,
    };
    Some(Removal { writes: writes.into_iter().chain(markers).collect(), source })
}

/// Whether all of a few writes do just what the first does.
fn is_repeated(function: &Function, writes: &[Inst]) -> bool {
    writes.len() <= MOST_COPIES
        && writes[1..].iter().all(|&it| function.operands(it) == function.operands(writes[0]))
}

/// `None` if the address escapes, or if the access is volatile or atomic.
fn role(user: Node, index: usize) -> Option<Role> {
    use Intrinsic::*;
    match (user.op()?, index) {
        (Op::GetElementPtr(_), 0) => Some(Role::Address),
        (Op::Load(access), _) if access.is_simple() => Some(Role::Read),
        (Op::Store(access), 1) if access.is_simple() => Some(Role::Write),
        _ => {
            let call = user.call().filter(|call| !call.is_volatile())?;
            match (call.intrinsic()?, index) {
                (LifetimeStart | LifetimeEnd, _) => Some(Role::Marker),
                (MemCpy | MemMove | MemSet, 1) => Some(Role::Write),
                (MemCpy | MemMove, 2) => Some(Role::Read),
                _ => None,
            }
        }
    }
}

/// The constant, aligned at least as well, from which `write` copies the whole slot.
fn constant_source(slot: Node, write: Node) -> Option<Value> {
    let (Intrinsic::MemCpy, [target, source, length, _]) = write.intrinsic()? else { return None };
    let (function, module) = (slot.function(), slot.function().module());
    let Op::Alloca { align, .. } = slot.op()? else { return None };
    let place = strip_constant_offsets(module, source.constant()?)?;
    let ConstantKind::Global(id) = place.base.kind else { return None };
    let GlobalKind::Variable(variable) = module.global(id).kind else { return None };
    let offset = place.offset.to_u64()?;
    let available = module.layout()?.alloc_size(module.constant_contents(id)?.ty)?;
    let size = function.fixed_slot_size(slot.inst()?)?;
    let is_whole = target == slot
        && length.int().and_then(Int::to_u64) == Some(size)
        && offset.checked_add(size)? <= available;
    let is_alike = source.ty() == slot.ty()
        && variable.align?.at(offset) >= align?
        && module.global(id).thread_local.is_none();
    (is_whole && is_alike).then_some(source.value)
}
