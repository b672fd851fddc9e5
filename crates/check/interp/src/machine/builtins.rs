//! The intrinsics and library functions whose meaning is known.

use gyre_ir::Intrinsic::*;
use gyre_ir::{Access, Align, Attribute, Call, GlobalId, Int, Type};

use super::Machine;
use super::access::size_operand;
use crate::world::{CHUNK, Fill, encode};
use crate::{Datum, End, Pointer, Undefined, Unsupported};

/// The result of a call that returns `void`.
const NOTHING: Datum = Datum::Poison;

const TARGET_PREFIXES: [&str; 7] = [
    "llvm.x86.",
    "llvm.aarch64.",
    "llvm.arm.",
    "llvm.riscv.",
    "llvm.ppc.",
    "llvm.amdgcn.",
    "llvm.nvvm.",
];

impl Machine<'_> {
    /// Runs `callee` and gives its result, unless it is to be treated as any other function.
    pub(super) fn builtin(
        &mut self,
        call: Call,
        callee: GlobalId,
        arguments: &[Datum],
    ) -> Result<Option<Datum>, End> {
        let Some(which) = self.module.global(callee).intrinsic() else {
            return self.library_function(call, callee, arguments);
        };
        let function = self.frame.function;
        let operand_ty = call.arguments().first().map_or(Type::VOID, |&it| function.ty(it));
        let holds = |condition: &Datum| condition.as_int().map(Int::is_one);
        Ok(Some(match (which, arguments) {
            (Unknown, _) => return self.unlisted_intrinsic(callee, arguments),
            (Trap | UbsanTrap | Deoptimize | VaStart | VaCopy | SideEffect, _) => return Ok(None),
            (Guard, [condition, ..]) => {
                return Ok(holds(condition).ok_or(Undefined::Branch)?.then_some(NOTHING));
            }
            (Assume, [condition]) if holds(condition) == Some(true) => NOTHING,
            (Assume, _) => return Err(Undefined::Assumption.into()),
            (DoNothing | PseudoProbe | NoAliasScopeDecl | VaEnd | StackRestore, _) => NOTHING,
            (StackSave, _) => Datum::Pointer(Pointer::NULL),
            (LifetimeStart | LifetimeEnd, [.., object]) => {
                let object = object.as_pointer().filter(|&it| self.world.is_stack(it));
                let fill = if which == LifetimeStart { Fill::Undef } else { Fill::Dead };
                object
                    .and_then(|it| it.object)
                    .into_iter()
                    .for_each(|id| self.memory.refill(id, fill));
                NOTHING
            }
            (MemCpy | MemMove | MemSet, [to, from, size, _]) => {
                let size = size_operand(size)?;
                match which {
                    _ if size == 0 => {}
                    MemSet => self.set(to, from, size)?,
                    MemCpy if overlap(to, from, size) => return Err(Undefined::Overlap.into()),
                    _ => self.copy(to, from, size)?,
                }
                return Ok((!call.is_volatile()).then_some(NOTHING));
            }
            (WidenableCondition, _) => self.one_of_several(Datum::bool(true)),
            (ObjectSize, [_, wants_least, ..]) => {
                let width = self.operation(operand_ty).ty.int_width().ok_or(Unsupported::Type)?;
                let unknown = if holds(wants_least) == Some(true) { 0 } else { -1 };
                self.one_of_several(Datum::Bits(Int::from_i64(width, unknown)))
            }
            (VScale, _) | (_, []) => return Err(Unsupported::Type.into()),
            _ => self
                .operation(operand_ty)
                .intrinsic(which, &arguments.iter().collect::<Vec<_>>())?,
        }))
    }

    fn one_of_several(&self, result: Datum) -> Datum {
        self.is_loose.set(true);
        result
    }

    /// An intrinsic that [`gyre_ir::Intrinsic`] does not list.
    fn unlisted_intrinsic(
        &self,
        callee: GlobalId,
        arguments: &[Datum],
    ) -> Result<Option<Datum>, End> {
        let name = self.module.global(callee).name();
        let is = |stem: &str| name.as_bytes().is_some_and(|name| name.starts_with(stem.as_bytes()));
        // Gyre treats what it does not list as an unknown function. Another optimizer does so at
        // best with a target's own intrinsics, and not with those that it adds, removes or upgrades.
        let is_opaque =
            self.is_own_peer() || TARGET_PREFIXES.into_iter().any(is) && self.has_twin(callee);
        let identities =
            ["llvm.threadlocal.address", "llvm.launder.invariant", "llvm.strip.invariant"];
        Ok(if identities.into_iter().any(is) {
            arguments.first().cloned()
        } else if ["llvm.prefetch", "llvm.dbg.", "llvm.invariant.end"].into_iter().any(is) {
            Some(NOTHING)
        } else if is("llvm.invariant.start") {
            Some(Datum::Pointer(Pointer::NULL))
        } else if is("llvm.is.constant") {
            Some(self.one_of_several(Datum::bool(false)))
        } else if !is_opaque {
            return Err(Unsupported::Intrinsic.into());
        } else {
            None
        })
    }

    /// `strlen`, which optimizers make out of loops.
    fn library_function(
        &mut self,
        call: Call,
        callee: GlobalId,
        arguments: &[Datum],
    ) -> Result<Option<Datum>, End> {
        let global = self.module.global(callee);
        let is_strlen = global.name().as_bytes() == Some(b"strlen") && !global.is_definition;
        let (true, [Datum::Pointer(start)], Some(width)) = (
            is_strlen && !call.has(Attribute::NoBuiltin),
            arguments,
            self.operation(Type::PTR).ty.int_width(),
        ) else {
            return Ok(None);
        };
        let access = Access { align: Some(Align::ONE), ..Access::default() };
        let mut length = 0;
        loop {
            self.spend(1)?;
            let byte = self.load(Type::I8, access, &Datum::Pointer(start.plus(length)))?;
            if byte.as_int().ok_or(Undefined::Branch)?.is_zero() {
                return Ok(Some(Datum::Bits(Int::new(width, length))));
            }
            length += 1;
        }
    }

    fn set(&mut self, to: &Datum, byte: &Datum, size: u64) -> Result<(), End> {
        let place = self.locate(to, size, 1)?;
        self.spend(size / CHUNK as u64)?;
        Ok(self.write(place, &vec![encode(self.module, Type::I8, byte)?[0]; size as usize])?)
    }

    pub(super) fn copy(&mut self, to: &Datum, from: &Datum, size: u64) -> Result<(), End> {
        let (to, from) = (self.locate(to, size, 1)?, self.locate(from, size, 1)?);
        self.spend(size / CHUNK as u64)?;
        let bytes = self.read(from, size)?;
        Ok(self.write(to, &bytes)?)
    }
}

/// Whether two ranges overlap without being the same.
fn overlap(first: &Datum, second: &Datum, size: u64) -> bool {
    let both = first.as_pointer().zip(second.as_pointer());
    both.is_some_and(|(first, second)| (1..size).contains(&first.address.abs_diff(second.address)))
}
