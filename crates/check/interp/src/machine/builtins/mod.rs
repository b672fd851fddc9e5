//! The intrinsics and library functions whose meaning is known.

mod heap;
mod jumps;
mod masked;
mod names;
mod output;
mod strings;

use gyre_ir::Intrinsic::{self, *};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{Attribute, BinaryOp, Call, GlobalId, Int, Type};
use smallvec::SmallVec;

pub(super) use self::jumps::JumpTarget;
pub(crate) use self::names::Builtin;
use self::names::Library;
use super::access::size_operand;
use super::{Callees, Machine};
use crate::datum::low_word;
use crate::world::{CHUNK, Fill, derive_key, encode};
use crate::{Datum, End, Pointer, Undefined, Unsupported};

/// The result of a call that returns `void`.
const NOTHING: Datum = Datum::Poison;

/// How far a builtin has taken a call.
pub(super) enum Handled {
    /// It is done, with this result.
    Result(Datum),
    /// It has asked the outside, whose reply finishes it.
    Waiting,
    /// It is to be treated as a call to any other function.
    No,
}

impl Machine<'_> {
    pub(super) fn builtin(
        &mut self,
        call: Call,
        callee: GlobalId,
        arguments: &[Datum],
    ) -> Result<Handled, End> {
        let declaration = self.code.declaration(callee);
        let result = match (declaration.builtin, self.module.global(callee).intrinsic()) {
            (Some(Builtin::Library(which)), _) => return self.library(call, which, arguments),
            (Some(Builtin::SetJump | Builtin::LongJump), _) | (None, None) => {
                return Ok(Handled::No);
            }
            (Some(Builtin::Target), _) if declaration.twin.is_some() => return Ok(Handled::No),
            // Gyre treats an intrinsic that it does not list as an unknown function. Another optimizer
            // may understand it, or have upgraded it.
            (None, Some(Unknown)) if self.is_own_peer() => return Ok(Handled::No),
            (Some(Builtin::Target), _) | (None, Some(Unknown)) => {
                return Err(Unsupported::Intrinsic.into());
            }
            (Some(Builtin::Like(which)), _) | (None, Some(which)) => {
                return self.intrinsic(call, which, arguments);
            }
            (Some(Builtin::Identity), _) => {
                arguments.first().cloned().ok_or(Unsupported::Intrinsic)?
            }
            (Some(Builtin::Marker), _) => Datum::Pointer(Pointer::NULL),
            (Some(Builtin::IsConstant), _) => self.one_of_several(Datum::bool(false)),
            (Some(Builtin::Carrying(op)), _) => with_carry(op, arguments)?,
            (Some(Builtin::TypeId), _) => self.type_id(arguments),
            (Some(Builtin::LoadRelative), _) => self.load_relative(arguments)?,
            (Some(Builtin::SetPattern), _) => self.set_pattern(call, arguments)?,
            (Some(Builtin::Masked(which)), _) => self.masked(call, which, arguments)?,
            (Some(Builtin::Vector(which)), _) => {
                self.operation(self.first_type(call)).on_vectors(which, arguments)?
            }
        };
        Ok(Handled::Result(result))
    }

    fn first_type(&self, call: Call) -> Type {
        call.arguments().first().map_or(Type::VOID, |&it| self.frame.function.ty(it))
    }

    fn intrinsic(
        &mut self,
        call: Call,
        which: Intrinsic,
        arguments: &[Datum],
    ) -> Result<Handled, End> {
        let holds = |condition: &Datum| condition.as_int().map(Int::is_one);
        Ok(Handled::Result(match (which, arguments) {
            (Trap | UbsanTrap | Deoptimize | VaStart | VaCopy | SideEffect, _) => {
                return Ok(Handled::No);
            }
            (Guard, [condition, ..]) if holds(condition).ok_or(Undefined::Branch)? => NOTHING,
            (Guard, _) => return Ok(Handled::No),
            (Assume, [condition]) if holds(condition) == Some(true) => self.check_bundles(call)?,
            (Assume, _) => return Err(Undefined::Assumption.into()),
            (DoNothing | PseudoProbe | VaEnd | StackRestore, _) => NOTHING,
            (NoAliasScopeDecl, _) => {
                self.declare_scopes();
                NOTHING
            }
            (StackSave, _) => Datum::Pointer(Pointer::NULL),
            (LifetimeStart | LifetimeEnd, [.., slot]) => {
                let slot = slot.as_pointer().filter(|&it| self.world.is_stack(it));
                if let Some(id) = slot.and_then(|it| it.object) {
                    self.memory
                        .refill(id, if which == LifetimeStart { Fill::Undef } else { Fill::Dead });
                }
                NOTHING
            }
            (MemCpy | MemMove | MemSet, [to, from, size, is_volatile]) => {
                self.transfer(which, to, from, size_operand(size)?)?;
                if holds(is_volatile) != Some(false) {
                    return Ok(Handled::No);
                }
                NOTHING
            }
            (WidenableCondition, _) => self.one_of_several(Datum::bool(true)),
            (ObjectSize, [_, wants_least, ..]) => {
                let unknown = if holds(wants_least) == Some(true) { 0 } else { -1 };
                self.one_of_several(self.integer_result(unknown)?)
            }
            (VScale, _) | (_, []) => return Err(Unsupported::Type.into()),
            _ => {
                let operands: SmallVec<[&Datum; 4]> = arguments.iter().collect();
                self.operation(self.first_type(call)).intrinsic(which, &operands)?
            }
        }))
    }

    /// A library function is an unknown one at first, which finds more. `strlen` never is, since
    /// loop passes make calls to it.
    fn library(&mut self, call: Call, which: Library, arguments: &[Datum]) -> Result<Handled, End> {
        let is_replaced =
            call.has(Attribute::NoBuiltin) && !matches!(which, Library::Allocate | Library::Free);
        if is_replaced || self.world.rules.callees == Callees::Unknown && which != Library::StrLen {
            return Ok(Handled::No);
        }
        let ty = self.result_type();
        match (which, arguments) {
            (Library::Print(printer), _) => self.print(printer, arguments),
            (Library::Math(which), _) if ty.is_float() && arguments.len() == float_arity(which) => {
                self.intrinsic(call, which, arguments)
            }
            (Library::Abs, [value]) if ty.is_int() => {
                self.intrinsic(call, Abs, &[value.clone(), Datum::bool(true)])
            }
            (Library::Transfer(which), [to, from, size]) if ty.is_pointer() => {
                self.transfer(which, to, from, size_operand(size)?)?;
                Ok(Handled::Result(to.clone()))
            }
            _ => match self.heap_function(which, arguments)? {
                Handled::No => {
                    Ok(self.string_function(which, arguments)?.map_or(Handled::No, Handled::Result))
                }
                handled => Ok(handled),
            },
        }
    }

    fn one_of_several(&self, result: Datum) -> Datum {
        self.is_nondeterministic.set(true);
        result
    }

    fn integer_result(&self, value: i64) -> Result<Datum, Unsupported> {
        let width = self.result_type().int_width().ok_or(Unsupported::Type)?;
        Ok(Datum::Bits(Int::from_i64(width, value)))
    }

    /// Checks the operand bundles of `llvm.assume`.
    fn check_bundles(&mut self, call: Call) -> Result<Datum, End> {
        for (tag, inputs) in call.bundles() {
            let inputs = inputs.iter().map(|&it| self.value(it)).collect::<Result<Vec<_>, _>>()?;
            let number = |index: usize| inputs.get(index).and_then(Datum::as_int).map(low_word);
            let address = inputs.first().and_then(Datum::as_pointer).map(|it| it.address);
            let holds = match (tag, address, number(1)) {
                (b"nonnull", _, _) => address.is_some_and(|address| address != 0),
                (b"noundef", _, _) => inputs.iter().all(Datum::is_defined),
                (b"align", Some(address), Some(align)) if align.is_power_of_two() => {
                    address.wrapping_sub(number(2).unwrap_or(0)) % align == 0
                }
                (b"dereferenceable", _, Some(size @ 1..)) => {
                    self.locate(&inputs[0], size, 1).is_ok()
                }
                _ => true,
            };
            if !holds {
                return Err(Undefined::Assumption.into());
            }
        }
        Ok(NOTHING)
    }

    /// A small number, so that the selector of an invented exception sometimes matches it.
    fn type_id(&self, arguments: &[Datum]) -> Datum {
        let object = arguments.first().and_then(|it| it.as_pointer()?.object);
        let key = object.map_or(0, |object| self.world.object(object).key);
        Datum::Bits(Int::new(32, 1 + derive_key(key, "type") % 4))
    }

    fn load_relative(&mut self, arguments: &[Datum]) -> Result<Datum, End> {
        let [Datum::Pointer(table), Datum::Bits(offset)] = arguments else {
            return Err(Undefined::Address.into());
        };
        let entry = Datum::Pointer(table.plus(low_word(&offset.resize(64, Signed))));
        Ok(match self.load(Type::I32, 4, &entry)?.as_int() {
            Some(distance) => Datum::Pointer(Pointer::at(
                table.plus(low_word(&distance.resize(64, Signed))).address,
            )),
            None => Datum::Poison,
        })
    }

    fn set_pattern(&mut self, call: Call, arguments: &[Datum]) -> Result<Datum, End> {
        let [to, pattern, count, _] = arguments else { return Err(Unsupported::Intrinsic.into()) };
        let ty = self.frame.function.ty(call.arguments()[1]);
        let stride = self.layout.alloc_size(ty).ok_or(Unsupported::Type)?;
        for index in 0..size_operand(count)? {
            self.spend(1)?;
            let address = to.as_pointer().ok_or(Undefined::Address)?.plus(index * stride);
            self.store(ty, 1, pattern, &Datum::Pointer(address))?;
        }
        Ok(NOTHING)
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(super) fn transfer(
        &mut self,
        which: Intrinsic,
        to: &Datum,
        from: &Datum,
        size: u64,
    ) -> Result<(), End> {
        if size == 0 {
            return Ok(());
        }
        if which == MemCpy && overlap(to, from, size) {
            return Err(Undefined::Overlap.into());
        }
        self.locate(to, size, 1)?;
        self.spend(size / CHUNK as u64)?;
        let bytes = match which {
            MemSet => SmallVec::from_elem(encode(self.module, Type::I8, from)?[0], size as usize),
            _ => self.read_through(from, size)?,
        };
        Ok(self.write_through(to, 1, &bytes)?)
    }
}

/// The carry out, as an `i8`, and the sum or difference.
fn with_carry(op: BinaryOp, arguments: &[Datum]) -> Result<Datum, Unsupported> {
    let [Datum::Bits(carry), Datum::Bits(left), Datum::Bits(right)] = arguments else {
        return Err(Unsupported::Intrinsic);
    };
    let width = left.width();
    let [left, right] = [left, right].map(|it| it.resize(width + 1, Unsigned));
    let right = right.add(&Int::new(width + 1, (!carry.is_zero()).into()));
    let result = if op == BinaryOp::Add { left.add(&right) } else { left.sub(&right) };
    let parts = [Int::new(8, result.bit(width).into()), result.resize(width, Unsigned)];
    Ok(Datum::Members(parts.map(Datum::Bits).into()))
}

fn float_arity(which: Intrinsic) -> usize {
    if matches!(which, CopySign | MinNum | MaxNum | Pow) { 2 } else { 1 }
}

/// Whether two ranges overlap without being the same.
fn overlap(first: &Datum, second: &Datum, size: u64) -> bool {
    let both = first.as_pointer().zip(second.as_pointer());
    both.is_some_and(|(first, second)| (1..size).contains(&first.address.abs_diff(second.address)))
}
