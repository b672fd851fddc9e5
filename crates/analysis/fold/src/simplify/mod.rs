//! Replacing an instruction by a value that already exists, or by a constant.
//!
//! Two habits keep every rule a refinement. An identity must hold for all concrete operands, so
//! that it survives `undef`: the original may choose alike at each use. And a value is returned
//! only if its being poison makes the original poison, which takes care only at a `select` or phi.

mod aggregate;
mod arithmetic;
mod call;
mod cast;
mod choice;
mod compare;
mod float;
mod implication;
mod logic;

use gyre_domtree::DomTree;
use gyre_ir::{
    BinaryOp, Block, Constant, ConstantKind, Flags, Function, Inst, Int, Op, Type, Value,
};
use smallvec::SmallVec;

use crate::facts::{Phis, Query, int_of};
use crate::{Folder, KnownBits, splat};

/// What can replace an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Simplified {
    /// An argument or instruction that is available wherever the operands are. Never a constant.
    Value(Value),
    /// A constant, which the function may not hold yet.
    Constant(Constant),
}

/// Finds simpler equals of instructions. It holds no state and is free to make.
///
/// An answer says what the instruction's *value* is. It is only given for an instruction without
/// side effects, which can be deleted once its uses are replaced. LCSSA is the caller's concern.
#[derive(Clone, Copy)]
pub struct Simplifier<'f> {
    function: &'f Function<'f>,
    tree: Option<&'f DomTree>,
    phis: Phis,
    block: Option<Block>,
    /// Whether the bits and ranges of operands are worked out.
    uses_facts: bool,
}

impl<'f> Simplifier<'f> {
    /// For a function whose edges and phis are complete. A current tree lets more phis simplify.
    #[inline]
    pub fn new(function: &'f Function<'f>, tree: Option<&'f DomTree>) -> Self {
        Self { function, tree, phis: Phis::Followed, block: None, uses_facts: true }
    }

    /// For a function that is being edited: nothing is concluded from any edge or phi.
    ///
    /// A copied loop header that still lacks its back edge would otherwise look like straight code.
    #[inline]
    pub fn mid_edit(function: &'f Function<'f>) -> Self {
        Self { function, tree: None, phis: Phis::Opaque, block: None, uses_facts: true }
    }

    /// Keeps to the rules that need only the shape of the operands, which are much the cheapest.
    #[inline]
    pub fn by_shape(self) -> Self {
        Self { uses_facts: false, ..self }
    }

    /// What can replace `inst` where it stands. Never `inst` itself.
    #[inline]
    pub fn inst(self, inst: Inst) -> Option<Simplified> {
        let function = self.function;
        let result = match function.op(inst) {
            Op::Phi => self.phi(inst),
            _ => Self { block: function.defining_block(inst.value()), ..self }
                .with_operands(inst, function.operands(inst)),
        }?;
        // Only unreachable code defines a value by itself.
        let is_circular = result == Simplified::Value(inst.value());
        if is_circular { poison(function.ty(inst.value())) } else { Some(result) }
    }

    /// What can replace a copy of `inst`, which is no phi, that has these operands.
    #[inline]
    pub fn with_operands(self, inst: Inst, operands: &[Value]) -> Option<Simplified> {
        let function = self.function;
        self.op(function.op(inst), function.flags(inst), function.ty(inst.value()), operands)
    }

    /// What can replace an instruction, other than a phi, that does not exist yet.
    #[inline]
    pub fn op(self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Simplified> {
        match op {
            _ if ty == Type::VOID => None,
            Op::Alloca { .. } | Op::Phi => None,
            Op::Load(_) => self.fold(op, flags, ty, operands),
            Op::Call(site) => self.call(site, flags, ty, operands),
            _ => {
                self.fold(op, flags, ty, operands).or_else(|| self.rewrite(op, flags, ty, operands))
            }
        }
    }

    #[inline(always)]
    fn fold(self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Simplified> {
        let are_constant = operands.iter().all(|&operand| self.is_constant(operand));
        if are_constant { self.fold_constants(op, flags, ty, operands) } else { None }
    }

    fn fold_constants(
        self,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Option<Simplified> {
        let constants = operands.iter().filter_map(|&operand| self.function.as_constant(operand));
        let constants: SmallVec<[&Constant; 4]> = constants.collect();
        self.folder().fold(op, flags, ty, &constants).map(Simplified::Constant)
    }

    fn rewrite(self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Simplified> {
        match (op, operands) {
            (Op::Binary(op), &[left, right]) => self.binary(op, flags, left, right),
            (Op::FNeg, &[value]) => self.fneg(value),
            (Op::Cast(op), &[value]) => self.cast(op, ty, value),
            (Op::ICmp(predicate), &[left, right]) => self.icmp(predicate, ty, left, right),
            (Op::FCmp(predicate), &[left, right]) => self.fcmp(predicate, flags, ty, left, right),
            (Op::Select, &[condition, if_true, if_false]) => {
                self.select(condition, if_true, if_false)
            }
            (Op::Freeze, &[value]) => self.freeze(value),
            (Op::GetElementPtr(_), &[base, ref indices @ ..]) => self.gep(ty, base, indices),
            (Op::ExtractValue(path), &[whole]) => self.extract_value(whole, path),
            (Op::InsertValue(path), &[whole, member]) => self.insert_value(whole, member, path),
            (Op::ExtractElement, &[vector, index]) => self.extract_element(ty, vector, index),
            (Op::InsertElement, &[vector, lane, index]) => self.insert_element(vector, lane, index),
            _ => None,
        }
    }
}

/// What the rules share.
impl Simplifier<'_> {
    #[inline]
    fn folder(&self) -> Folder<'_> {
        Folder::for_function(self.function)
    }

    #[inline]
    fn query(&self) -> Query<'_> {
        let query = Query::new(self.function, self.phis);
        if self.uses_facts { query } else { query.of_constants_only() }
    }

    fn bits(self, value: Value) -> Option<KnownBits> {
        let mut query = self.uses_facts.then(|| self.query())?;
        Some(query.bits(value, query.width(value)?))
    }

    /// The answer "it is `value`".
    fn same(self, value: Value) -> Option<Simplified> {
        Some(match self.function.as_constant(value) {
            Some(constant) => Simplified::Constant(constant.clone()),
            None => Simplified::Value(value),
        })
    }

    /// The answer "it is `value`", in the integer type that `like` has.
    fn small(self, like: Value, value: i64) -> Option<Simplified> {
        integer(self.function.ty(like), Int::from_i64(self.int_width(like)?, value))
    }

    #[inline]
    fn int_width(self, value: Value) -> Option<u32> {
        self.function.types().scalar(self.function.ty(value)).int_width()
    }

    #[inline]
    fn int(self, value: Value) -> Option<Int> {
        int_of(self.function, value)
    }

    #[inline]
    fn is(self, value: Value, test: impl FnOnce(&Int) -> bool) -> bool {
        match self.function.as_constant(value) {
            Some(Constant { kind: ConstantKind::Int(int), .. }) => test(int),
            constant => constant.is_some() && self.int(value).is_some_and(|lane| test(&lane)),
        }
    }

    #[inline]
    fn is_constant(self, value: Value) -> bool {
        self.function.as_constant(value).is_some()
    }

    #[inline]
    fn is_poison(self, value: Value) -> bool {
        self.function.as_constant(value).is_some_and(|it| matches!(it.kind, ConstantKind::Poison))
    }

    #[inline]
    fn is_undef(self, value: Value) -> bool {
        self.function.as_constant(value).is_some_and(|it| matches!(it.kind, ConstantKind::Undef))
    }

    /// Whether `value` is an instruction that has all of `flags`.
    fn has(self, value: Value, flags: Flags) -> bool {
        self.function.as_inst(value).is_some_and(|inst| self.function.flags(inst).contains(flags))
    }

    /// The operands of `value`, if it is this operation.
    #[inline]
    fn as_binary(self, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
        match self.function.as_op(value)? {
            (Op::Binary(found), &[left, right]) if found == op => Some((left, right)),
            _ => None,
        }
    }

    /// The `x` for which `value` is `x op operand`, or the reverse if `op` commutes.
    #[inline]
    fn without(self, value: Value, op: BinaryOp, operand: Value) -> Option<Value> {
        match self.as_binary(value, op)? {
            (left, right) if right == operand => Some(left),
            (left, right) if left == operand && op.is_commutative() => Some(right),
            _ => None,
        }
    }

    /// The `x` for which `value` is `x` with every bit flipped.
    #[inline]
    fn as_not(self, value: Value) -> Option<Value> {
        let (left, right) = self.as_binary(value, BinaryOp::Xor)?;
        self.is(right, Int::is_all_ones).then_some(left)
    }

    fn are_complements(self, left: Value, right: Value) -> bool {
        self.as_not(left) == Some(right) || self.as_not(right) == Some(left)
    }
}

fn poison(ty: Type) -> Option<Simplified> {
    Some(Simplified::Constant(Constant::poison(ty)))
}

fn integer(ty: Type, value: Int) -> Option<Simplified> {
    Some(Simplified::Constant(splat(ty, Constant::int(value))))
}

fn boolean(ty: Type, value: bool) -> Option<Simplified> {
    integer(ty, Int::from_bool(value))
}
