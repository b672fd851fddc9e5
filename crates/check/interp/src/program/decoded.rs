//! A function as an array of steps over registers, which is quicker to run than its IR.

use gyre_ir::entity::Entity;
use gyre_ir::{
    BinaryOp, Block, CastOp, ConstantKind, Flags, Function, Inst, IntPredicate, Intrinsic, MdKind,
    Op, Signedness, Type, Value,
};

use super::{AccessTags, ScopeSet, Scopes, TypedRange};
use crate::Datum;

/// Where a value is found.
#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Register(u32),
    /// At this index of [`Decoded::literals`].
    Literal(u32),
    /// It is a constant that the machine must evaluate, or has no value.
    Other,
}

/// A quick way to run an instruction on operands that are fully defined.
#[derive(Clone, Copy)]
pub(crate) enum Shortcut {
    None,
    /// Integer arithmetic that cannot trap.
    Binary(BinaryOp, Flags),
    Compare(IntPredicate),
    Resize(u32, Signedness),
    /// A `getelementptr` that adds `offset`, and `stride` times the step's second operand.
    Element {
        offset: u32,
        stride: u32,
    },
    /// A plain load of a scalar of at most eight whole bytes, on a little-endian target.
    Load {
        size: u8,
        align: u32,
        is_pointer: bool,
    },
    /// The same for a store.
    Store {
        size: u8,
        align: u32,
    },
    Jump,
    Branch,
}

/// An instruction that is no phi.
pub(crate) struct Step {
    pub(crate) inst: Inst,
    pub(crate) shortcut: Shortcut,
    /// The operands that the shortcut needs.
    pub(crate) operands: [Operand; 2],
    pub(crate) fuel: u32,
    /// Whether metadata claims something of its result.
    pub(crate) has_value_claims: bool,
    /// Whether it is an `alloca` that `llvm.lifetime.start` must bring to life.
    pub(crate) starts_dead: bool,
    pub(crate) scopes: Option<ScopeSet>,
    pub(crate) types: Box<[TypedRange]>,
}

pub(crate) struct Decoded {
    /// Block by block.
    pub(crate) steps: Vec<Step>,
    pub(crate) literals: Vec<Datum>,
    pub(crate) registers: usize,
    pub(crate) scopes: Scopes,
    /// By the index of a value.
    operands: Vec<Operand>,
    /// By the index of a block, that of its first step.
    starts: Vec<u32>,
}

impl Decoded {
    pub(super) fn new(function: &Function, tags: &mut AccessTags) -> Self {
        let mut decoded = Self {
            steps: Vec::new(),
            literals: Vec::new(),
            registers: 0,
            scopes: Scopes::default(),
            operands: vec![Operand::Other; function.value_capacity()],
            starts: vec![0; function.block_capacity()],
        };
        decoded.number_values(function);
        for block in function.blocks() {
            decoded.starts[block.index()] = decoded.steps.len() as u32;
            for inst in function.insts(block).filter(|&inst| !function.is_phi(inst)) {
                let step = decoded.step(function, inst, tags);
                decoded.steps.push(step);
            }
        }
        decoded.scopes.bound_undeclared(function, &decoded.steps);
        decoded
    }

    pub(crate) fn operand(&self, value: Value) -> Operand {
        self.operands[value.index()]
    }

    /// The index of the first step of `block`.
    pub(crate) fn start(&self, block: Block) -> usize {
        self.starts[block.index()] as usize
    }

    fn number_values(&mut self, function: &Function) {
        let insts = function.blocks().flat_map(|block| function.insts(block));
        for value in function.arguments().chain(insts.map(Inst::value)) {
            if function.ty(value) != Type::VOID {
                self.operands[value.index()] = Operand::Register(self.registers as u32);
                self.registers += 1;
            }
        }
        for (value, constant) in function.constants() {
            if let ConstantKind::Int(bits) | ConstantKind::Float(bits) = &constant.kind {
                self.operands[value.index()] = Operand::Literal(self.literals.len() as u32);
                self.literals.push(Datum::Bits(bits.clone()));
            }
        }
    }

    fn step(&mut self, function: &Function, inst: Inst, tags: &mut AccessTags) -> Step {
        let mut values = [0, 1].map(|index| function.operands(inst).get(index).copied());
        let shortcut = shortcut(function, inst, &mut values[1]).unwrap_or(Shortcut::None);
        let is_start = |user| function.intrinsic(user) == Some(Intrinsic::LifetimeStart);
        Step {
            inst,
            shortcut,
            operands: values.map(|value| value.map_or(Operand::Other, |it| self.operand(it))),
            has_value_claims: function.attachments(inst).iter().any(|it| {
                use MdKind::*;
                matches!(
                    it.kind,
                    Range | NonNull | NoUndef | Align | Dereferenceable | DereferenceableOrNull
                )
            }),
            fuel: fuel(function, inst),
            starts_dead: matches!(function.op(inst), Op::Alloca { .. })
                && function.users(inst.value()).any(is_start),
            scopes: self.scopes.add(function, inst),
            types: tags.ranges(function, inst),
        }
    }
}

/// `second` is changed if the shortcut needs another operand in that place.
fn shortcut(function: &Function, inst: Inst, second: &mut Option<Value>) -> Option<Shortcut> {
    let (ty, flags) = (function.ty(inst.value()), function.flags(inst));
    Some(match function.op(inst) {
        Op::Binary(op) if !op.is_float() && !op.is_division() => Shortcut::Binary(op, flags),
        Op::ICmp(predicate) if flags.is_empty() => Shortcut::Compare(predicate),
        Op::Cast(CastOp::SExt) => Shortcut::Resize(ty.int_width()?, Signedness::Signed),
        Op::Cast(CastOp::ZExt | CastOp::Trunc) if flags.is_empty() => {
            Shortcut::Resize(ty.int_width()?, Signedness::Unsigned)
        }
        Op::GetElementPtr(source) if ty.is_pointer() => element(function, inst, source, second)?,
        Op::Load(_) if function.attachment(inst, MdKind::InvariantLoad).is_some() => return None,
        Op::Load(access) if !access.volatile && access.ordering.is_none() => {
            let (size, align) = word(function, inst, ty)?;
            Shortcut::Load { size, align, is_pointer: ty.is_pointer() }
        }
        Op::Store(access) if !access.volatile && access.ordering.is_none() => {
            let (size, align) = word(function, inst, function.ty(function.operands(inst)[0]))?;
            Shortcut::Store { size, align }
        }
        Op::Jump => Shortcut::Jump,
        Op::Branch => Shortcut::Branch,
        _ => return None,
    })
}

/// The size and alignment of an access of type `ty`, if that fits a word.
fn word(function: &Function, inst: Inst, ty: Type) -> Option<(u8, u32)> {
    let layout = function.module().layout().filter(|layout| !layout.is_big_endian())?;
    let bits = layout.size_in_bits(ty).filter(|&bits| bits % 8 == 0 && bits <= 64)?;
    if function.types().compound(ty).is_some() {
        return None;
    }
    Some(((bits / 8) as u8, function.alignment(inst)?.bytes().try_into().ok()?))
}

/// A `getelementptr` whose indices are small constants that are not negative, but for at most one.
fn element(
    function: &Function,
    inst: Inst,
    source: Type,
    variable: &mut Option<Value>,
) -> Option<Shortcut> {
    let layout = function.module().layout()?;
    if layout.index_width(function.ty(inst.value()).address_space()?) != 64 {
        return None;
    }
    let (mut offset, mut stride, mut outer) = (0_u64, None, None);
    for &index in &function.operands(inst)[1..] {
        let constant = match function.as_int(index) {
            Some(constant) => Some(u64::try_from(constant.to_i64()?).ok()?),
            None => None,
        };
        let member = |outer| function.types().member(outer, constant.unwrap_or(0));
        let ty = outer.map_or(Some(source), member)?;
        let part = match (outer.and_then(|outer| layout.field_offsets(outer)), constant) {
            (Some(offsets), _) => offsets[constant? as usize],
            (None, Some(count)) => count.checked_mul(layout.alloc_size(ty)?)?,
            (None, None) if stride.is_some() => return None,
            (None, None) => {
                (stride, *variable) = (Some(layout.alloc_size(ty)?), Some(index));
                0
            }
        };
        (offset, outer) = (offset.checked_add(part)?, Some(ty));
    }
    let (offset, stride) = (offset.try_into().ok()?, stride.unwrap_or(0).try_into().ok()?);
    Some(Shortcut::Element { offset, stride })
}

/// One unit, and more in proportion to the work on integers over 128 bits and on long vectors.
fn fuel(function: &Function, inst: Inst) -> u32 {
    let (types, op) = (function.types(), function.op(inst));
    let is_quadratic = matches!(op, Op::Binary(op) if op == BinaryOp::Mul || op.is_division())
        || function.intrinsic(inst).is_some();
    let cost = |value| {
        let ty = function.ty(value);
        let words = u64::from(types.scalar(ty).int_width().unwrap_or(0) / 128);
        let lanes = if types.is_vector(ty) { types.member_count(ty).unwrap_or(1) } else { 1 };
        lanes.saturating_mul(words + if is_quadratic { words * words / 32 } else { 0 }) + lanes / 8
    };
    let values = function.operands(inst).iter().take(2).copied().chain([inst.value()]);
    values.map(cost).max().unwrap_or(0).clamp(1, u32::MAX.into()) as u32
}
