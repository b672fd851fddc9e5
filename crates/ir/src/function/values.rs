//! Values: what each is, and how constants and instructions are made.

use super::{Function, Inst, Kind, Unaligned, Value, ValueData};
use crate::effects::KnownEffects;
use crate::entity::{Entity, known};
use crate::{Constant, ConstantKind, Flags, GlobalId, Int, Intrinsic, Op, Type};

/// The bit of a row's flags that no flag of the IR has. See [`Function::is_settled`].
const SETTLED: Flags = Flags::from_bits_retain(1 << 15);

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Def<'f> {
    /// The result of an instruction.
    Inst(Inst),
    /// The argument at this position.
    Argument(usize),
    /// A constant.
    Constant(&'f Constant),
}

impl Function<'_> {
    /// One more than the greatest index of a value, for sizing side tables.
    #[inline]
    pub fn value_capacity(&self) -> usize {
        self.values.len()
    }

    /// How many instructions it has had, erased ones included, for sizing budgets.
    ///
    /// Debug records do not count, so that `-g` changes no decision.
    #[inline]
    pub fn insts_made(&self) -> usize {
        self.insts_made
    }

    /// The arguments, in order.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value> + Clone + use<> {
        (0..self.argument_count).map(Value::from_index)
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// What `value` is.
    #[inline]
    pub fn def(&self, value: Value) -> Def<'_> {
        match self.values[value].kind {
            Kind::Inst(_) => Def::Inst(Inst(value.0)),
            Kind::Argument(index) => Def::Argument(index as usize),
            Kind::Constant(Unaligned(index), _) => {
                Def::Constant(known(self.constants.get(index as usize)))
            }
            Kind::Placeholder => panic!("a forward reference was never resolved"),
        }
    }

    /// The instruction that computes `value`, if one does.
    #[inline]
    pub fn as_inst(&self, value: Value) -> Option<Inst> {
        matches!(self.values[value].kind, Kind::Inst(_)).then_some(Inst(value.0))
    }

    /// The operation and operands of the instruction that computes `value`, for matching on.
    #[inline]
    pub fn as_op(&self, value: Value) -> Option<(Op, &[Value])> {
        self.as_inst(value).map(|inst| (self.op(inst), self.operands(inst)))
    }

    /// The constant that `value` is, if it is one.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match self.values[value].kind {
            Kind::Constant(Unaligned(index), _) => Some(known(self.constants.get(index as usize))),
            _ => None,
        }
    }

    /// The value of a scalar integer constant.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<&Int> {
        self.as_constant(value)?.as_int()
    }

    /// The global whose address `value` is.
    #[inline]
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        match self.as_constant(value)?.kind {
            ConstantKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The intrinsic whose address `value` is.
    #[inline]
    pub(crate) fn as_intrinsic(&self, value: Value) -> Option<Intrinsic> {
        match self.values[value].kind {
            Kind::Constant(_, intrinsic) => intrinsic,
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn known_effects(&self, inst: Inst) -> &KnownEffects {
        &self.values[inst.value()].effects
    }

    /// What `inst` does.
    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        known(if let Kind::Inst(op) = self.values[inst.value()].kind { Some(op) } else { None })
    }

    /// The flags of `inst`.
    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.values[inst.value()].flags - SETTLED
    }

    /// Whether `inst` is as it was when [`Self::mark_settled`] was last called on it.
    ///
    /// This is the log of changes: a clean-up skips what it has seen, here or in the callee that it came from.
    #[inline]
    pub fn is_settled(&self, inst: Inst) -> bool {
        self.values[inst.value()].flags.contains(SETTLED)
    }

    /// Notes that no peephole rule applies to `inst`. Any change to it takes that back.
    #[inline]
    pub fn mark_settled(&mut self, inst: Inst) {
        self.values[inst.value()].flags |= SETTLED;
    }

    #[inline]
    pub(super) fn unsettle(&mut self, inst: Inst) {
        let data = &mut self.values[inst.value()];
        (data.flags, data.effects) = (data.flags - SETTLED, KnownEffects::default());
    }

    /// The constants that the function has needed so far, oldest first.
    pub fn constants(&self) -> impl Iterator<Item = (Value, &Constant)> {
        self.constant_order.iter().copied().zip(&self.constants)
    }

    /// The value that stands for `constant`, if the function has needed one so far.
    #[inline]
    pub fn find_constant(&self, constant: &Constant) -> Option<Value> {
        let is_it = |&value: &Value| self.as_constant(value) == Some(constant);
        self.constant_values.find(constant.quick_hash(), is_it).copied()
    }

    /// The value that stands for `constant` in this function.
    #[inline]
    pub fn constant(&mut self, constant: Constant) -> Value {
        self.find_constant(&constant).unwrap_or_else(|| self.add_constant(constant))
    }

    /// Adds constants that differ from each other, and from those that the function has.
    pub(super) fn add_distinct_constants(&mut self, constants: &[Constant]) {
        self.constants.reserve(constants.len());
        self.constant_order.reserve(constants.len());
        if self.constant_values.is_empty() {
            self.constant_values.reserve(constants.len(), |_| unreachable!("the table is empty"));
        }
        for constant in constants {
            self.add_constant(constant.clone());
        }
    }

    fn add_constant(&mut self, constant: Constant) -> Value {
        let hash = constant.quick_hash();
        let intrinsic = match constant.kind {
            ConstantKind::Global(id) => self.module.global(id).intrinsic(),
            _ => None,
        };
        let kind = Kind::Constant(Unaligned(self.constants.len() as u32), intrinsic);
        let value = self.push_value(kind, constant.ty);
        self.constants.push(constant);
        self.constant_order.push(value);
        self.constant_values.insert_unique(hash, value, |&it| match self.values[it].kind {
            Kind::Constant(Unaligned(index), _) => self.constants[index as usize].quick_hash(),
            _ => unreachable!("the table holds constants"),
        });
        value
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create_inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let (inst, first_operand) = (Inst::from_index(self.values.len()), self.operands.len());
        self.pool_operands(inst, op.is_debug(), operands);
        self.insts_made += usize::from(!op.is_debug());
        self.values.push(ValueData {
            first_operand: first_operand as u32,
            operand_count: operands.len() as u32,
            ..ValueData::new(Kind::Inst(op), ty)
        });
        inst
    }

    /// Makes a copy of `inst` with other operands and no name, in no block yet.
    pub fn copy_inst(&mut self, inst: Inst, operands: &[Value]) -> Inst {
        let original = self.values[inst.value()].clone();
        let copy = self.create_inst(self.op(inst), original.ty, operands);
        let data = &mut self.values[copy.value()];
        data.flags = original.flags - SETTLED;
        data.location = original.location;
        data.first_attachment = original.first_attachment;
        data.attachment_count = original.attachment_count;
        copy
    }

    /// Changes what `inst` does. Its operands and successors must suit the new operation.
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        debug_assert_eq!(self.op(inst).is_debug(), op.is_debug());
        self.values[inst.value()].kind = Kind::Inst(op);
        self.unsettle(inst);
    }

    /// Replaces the flags of `inst`.
    #[inline]
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.values[inst.value()].flags = flags;
    }

    /// Removes `inst` for good. Debug records that named it name `poison`.
    ///
    /// Panics if anything else still uses it. A terminator's edges are removed separately.
    pub fn erase(&mut self, inst: Inst) {
        self.clear_operands(inst);
        assert!(self.is_unused(inst.value()), "erasing an instruction that is still used");
        if self.values[inst.value()].first_debug_use.is_some() {
            self.replace_with_poison(inst.value());
        }
        self.detach(inst);
    }

    /// Makes every use of `value` a use of `poison`, or of `none` for a token.
    pub fn replace_with_poison(&mut self, value: Value) {
        let data = &self.values[value];
        if data.first_use.is_some() || data.first_debug_use.is_some() {
            let make = if data.ty == Type::TOKEN { Constant::zero } else { Constant::poison };
            let poison = self.constant(make(data.ty));
            self.replace_all_uses(value, poison);
        }
    }

    #[inline]
    pub(super) fn push_value(&mut self, kind: Kind, ty: Type) -> Value {
        self.values.push(ValueData::new(kind, ty))
    }
}

impl ValueData {
    #[inline(always)]
    pub(super) fn new(kind: Kind, ty: Type) -> Self {
        Self {
            kind,
            ty,
            name: None,
            first_use: None,
            first_debug_use: None,
            flags: Flags::empty(),
            effects: KnownEffects::default(),
            attachment_count: 0,
            first_attachment: 0,
            location: None,
            first_operand: 0,
            operand_count: 0,
            block: None,
            previous: None,
            next: None,
            sequence: 0,
        }
    }
}
