//! Which calls can reach the frame of the function that makes them.

use gyre_ir::hash::Set;
use gyre_ir::{Attribute, Captures, Function, Inst, Op, Value};

use crate::Refusal;

/// The attributes of a parameter that points into a frame.
pub(crate) const IN_FRAME: [Attribute; 4] =
    [Attribute::ByVal, Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError];

/// The intrinsics that give an address in the frame, or tell frames apart.
const FRAME_INTRINSICS: [&[u8]; 7] = [
    b"va_start",
    b"frameaddress",
    b"addressofreturnaddress",
    b"returnaddress",
    b"localescape",
    b"stacksave",
    b"eh.sjlj",
];

/// A frame of fixed size, to which no pointer is kept anywhere.
pub(crate) struct Frame {
    /// The calls that are given a pointer into it.
    borrowers: Set<Inst>,
}

impl Frame {
    pub(crate) fn of(function: &Function) -> Result<Self, Refusal> {
        if function.has(Attribute::PresplitCoroutine)
            || function.attributes().string(b"disable-tail-calls") == Some(b"true")
        {
            return Err(Refusal::Disabled);
        }
        let is_in_frame = |&(index, _): &(usize, Value)| {
            IN_FRAME.iter().any(|&it| function.argument_attributes(index).has(it))
        };
        let mut pointers: Vec<Value> =
            function.arguments().enumerate().filter(is_in_frame).map(|it| it.1).collect();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            match function.op(inst) {
                Op::Alloca { .. } if function.fixed_slot_size(inst).is_none() => {
                    return Err(Refusal::FrameEscapes);
                }
                Op::Alloca { .. } => pointers.push(inst.value()),
                op if op.call_site().is_some() => check_call(function, inst)?,
                _ => {}
            }
        }
        let (mut borrowers, mut derived) = (Set::default(), Set::default());
        while let Some(pointer) = pointers.pop() {
            for site in function.uses(pointer) {
                let (user, index) = (function.user(site), function.operand_index(site));
                let is_borrowed = || {
                    function.as_call(user).zip(index.checked_sub(1)).is_some_and(|(call, index)| {
                        index < call.arguments().len()
                            && call.captures(index) == Captures::NONE
                            && !call.argument_has(index, Attribute::Returned)
                    })
                };
                match function.op(user) {
                    Op::Load(_) | Op::ICmp(_) => {}
                    Op::Store(_) if index == 1 => {}
                    Op::GetElementPtr(_) | Op::Phi | Op::Select => {
                        pointers.extend(derived.insert(user).then_some(user.value()))
                    }
                    _ if function.is_lifetime_marker(user) => {}
                    _ if is_borrowed() => _ = borrowers.insert(user),
                    _ => return Err(Refusal::FrameEscapes),
                }
            }
        }
        Ok(Self { borrowers })
    }

    pub(crate) fn is_passed_to(&self, call: Inst) -> bool {
        self.borrowers.contains(&call)
    }
}

fn check_call(function: &Function, inst: Inst) -> Result<(), Refusal> {
    let call = function.as_call(inst).expect("it has a call site");
    let name = || function.module().global(call.direct_callee()?).name().as_bytes();
    let shows_frame = |name: &[u8]| {
        FRAME_INTRINSICS
            .iter()
            .any(|it| name.strip_prefix(b"llvm.").is_some_and(|name| name.starts_with(it)))
    };
    if call.has(Attribute::ReturnsTwice) {
        Err(Refusal::ReturnsTwice)
    } else if call.intrinsic().is_some() && name().is_some_and(shows_frame) {
        Err(Refusal::FrameEscapes)
    } else {
        Ok(())
    }
}
