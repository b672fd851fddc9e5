//! Known bits and sign bits.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{
    Align, BinaryOp, CastOp, Constant, ConstantKind, Flags, GlobalId, GlobalKind, Inst, Int,
    Intrinsic, MdKind, Module, Op, Type, Value,
};

use super::{Query, as_intrinsic, int_of};
use crate::constant::splat_int;
use crate::{Folder, KnownBits, split_gep, strip_constant_offsets};

impl Query<'_> {
    /// The known bits of `value`, whose lanes have `width` bits.
    #[inline]
    pub(crate) fn bits(&mut self, value: Value, width: u32) -> KnownBits {
        self.some_bits(value, width).unwrap_or_else(|| KnownBits::unknown(width))
    }

    /// [`Self::bits`], if any bit is known. Mostly none is, and then there is nothing to compute.
    pub(crate) fn some_bits(&mut self, value: Value, width: u32) -> Option<KnownBits> {
        if let Some(constant) = self.function.as_constant(value) {
            return match constant.as_int() {
                Some(int) => Some(KnownBits::constant(int.clone())),
                None => self.constant_bits(constant, width).filter(|it| !it.is_unknown()),
            };
        }
        let mut known = self.descend(value, |query, inst| query.computed_bits(inst, width));
        if let Some(stated) = self.stated_bits(value, width) {
            known = Some(known.map_or_else(|| stated.clone(), |computed| computed.both(&stated)));
        }
        known.take_if(|it| it.is_unknown());
        known
    }

    #[inline]
    fn stated_bits(&self, value: Value, width: u32) -> Option<KnownBits> {
        match self.function.ty(value).is_pointer() {
            true => self.stated_alignment(value).map(|align| aligned(width, align)),
            false => self.stated_range(value, width).map(|range| range.bits()),
        }
    }

    /// How many top bits of an integer equal its sign, itself included.
    pub(crate) fn sign_bits(&mut self, value: Value, width: u32) -> u32 {
        let function = self.function;
        let copied =
            self.descend(value, |query, inst| match (function.op(inst), function.operands(inst)) {
                (Op::Cast(op @ (CastOp::SExt | CastOp::Trunc)), &[source]) => {
                    let from = query.width(source)?;
                    let total = query.sign_bits(source, from) + width;
                    if op == CastOp::SExt { Some(total - from) } else { total.checked_sub(from) }
                }
                (Op::Binary(BinaryOp::AShr), &[source, amount]) => {
                    let amount = int_of(function, amount).and_then(|it| it.to_u64()).unwrap_or(0);
                    Some(
                        amount
                            .saturating_add(query.sign_bits(source, width).into())
                            .min(width.into()) as u32,
                    )
                }
                (Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), &[left, right])
                | (Op::Select, &[_, left, right]) => {
                    Some(query.sign_bits(left, width).min(query.sign_bits(right, width)))
                }
                _ => None,
            });
        let range = self.range(value, width);
        let of = |bound| KnownBits::constant(bound).sign_bits();
        let by_range = of(range.min(Signed)).min(of(range.max(Signed)));
        copied.unwrap_or(1).max(by_range).max(self.bits(value, width).sign_bits())
    }

    fn constant_bits(&self, constant: &Constant, width: u32) -> Option<KnownBits> {
        let module = self.function.module();
        if let Some(value) = splat_int(module.types(), constant) {
            return Some(KnownBits::constant(value));
        }
        if let ConstantKind::Aggregate(lanes) = &constant.kind {
            let mut lanes =
                lanes.iter().map(|lane| lane.as_int().cloned().map(KnownBits::constant));
            let first = lanes.next()??;
            return lanes.try_fold(first, |all, lane| Some(all.either(&lane?)));
        }
        if let ConstantKind::Expr(expr) = &constant.kind
            && let (Op::Cast(CastOp::PtrToInt), [pointer]) = (expr.op, &*expr.operands)
        {
            let from = Folder::new(module).integral_width(pointer.ty)?;
            return Some(self.constant_bits(pointer, from)?.resize(width, Unsigned));
        }
        if let Some(address) = Folder::new(module).address(constant) {
            return Some(KnownBits::constant(address));
        }
        let place = strip_constant_offsets(module, constant)?;
        let ConstantKind::Global(global) = place.base.kind else { return None };
        let low = address_alignment(module, global)?.bytes().ilog2().min(place.offset.width());
        Some(KnownBits::constant(place.offset.resize(width, Unsigned)).low(low))
    }

    fn stated_alignment(&self, value: Value) -> Option<Align> {
        let by_instruction = || {
            let inst = self.function.as_inst(value)?;
            if let Op::Alloca { align, .. } = self.function.op(inst) {
                return align;
            }
            let node = self.function.node(self.function.attachment(inst, MdKind::Align)?)?;
            Align::from_bytes(node.operands().first()?.as_int()?.to_u64()?)
        };
        self.attributes(value).filter_map(|set| set.align).max().or_else(by_instruction)
    }

    #[inline]
    fn computed_bits(&mut self, inst: Inst, width: u32) -> Option<KnownBits> {
        let flags = self.function.flags(inst);
        match (self.function.op(inst), self.function.operands(inst)) {
            (Op::Binary(op), &[left, right]) => self.binary_bits(op, flags, [left, right], width),
            (Op::Cast(op), &[source]) => self.cast_bits(op, flags, source, width),
            (Op::Select, &[_, if_true, if_false]) => self.either_bits(if_true, if_false, width),
            (Op::Phi, _) => self.phi_bits(inst, width),
            (Op::GetElementPtr(source), operands) => self.gep_bits(source, operands, width),
            (Op::Freeze, &[source]) => {
                self.is_never(super::Undefined::Poison, source).then(|| self.bits(source, width))
            }
            (Op::Call(_), _) => self.intrinsic_bits(inst, width),
            _ => None,
        }
    }

    fn binary_bits(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        [left, right]: [Value; 2],
        width: u32,
    ) -> Option<KnownBits> {
        let needs_both = matches!(op, BinaryOp::Add | BinaryOp::Xor);
        let right = self.some_bits(right, width);
        if right.is_none() && needs_both {
            return None;
        }
        let left = self.some_bits(left, width);
        if left.is_none() && (needs_both || op == BinaryOp::Sub || right.is_none() && width > 1) {
            return None;
        }
        let unknown = KnownBits::unknown(width);
        Some(left.as_ref().unwrap_or(&unknown).binary(
            op,
            flags,
            right.as_ref().unwrap_or(&unknown),
        ))
    }

    fn cast_bits(
        &mut self,
        op: CastOp,
        flags: Flags,
        source: Value,
        width: u32,
    ) -> Option<KnownBits> {
        use CastOp::*;
        let signedness = match op {
            SExt => Signed,
            Trunc | ZExt | PtrToInt | PtrToAddr | IntToPtr => Unsigned,
            _ => return None,
        };
        let from = self.width(source)?;
        let mut bits = self.some_bits(source, from);
        if flags.contains(Flags::NNEG) {
            let sign = KnownBits::with_zeros(from, 1, 0);
            bits = Some(bits.map_or_else(|| sign.clone(), |bits| bits.both(&sign)));
        }
        match bits {
            Some(bits) => Some(bits.resize(width, signedness)),
            None if signedness == Signed || width <= from => None,
            None => Some(KnownBits::with_zeros(width, width - from, 0)),
        }
    }

    fn either_bits(&mut self, left: Value, right: Value, width: u32) -> Option<KnownBits> {
        let right = self.some_bits(right, width)?;
        Some(self.some_bits(left, width)?.either(&right))
    }

    /// What the other inputs share, less whatever a step around the loop can disturb.
    fn phi_bits(&mut self, phi: Inst, width: u32) -> Option<KnownBits> {
        let inputs = self.function.operands(phi).iter().filter(|&&input| input != phi.value());
        let mut known: Option<KnownBits> = None;
        let mut steps = smallvec::SmallVec::<[_; 2]>::new();
        for &input in inputs {
            if let Some(step) = self.recurrence(phi, input) {
                steps.push(step);
                continue;
            }
            let bits = self.some_bits(input, width)?;
            let shared = known.map_or_else(|| bits.clone(), |known| known.either(&bits));
            known = Some(Some(shared).filter(|bits| !bits.is_unknown())?);
        }
        let (mut leading, mut trailing) =
            known.as_ref().map(|it| (it.leading_zeros(), it.trailing_zeros()))?;
        for (op, flags, step) in steps {
            let step = self.bits(step, width);
            let keeps_sign = flags.contains(Flags::NSW)
                && (op == BinaryOp::Shl || op != BinaryOp::Sub && step.is_non_negative());
            let sign = leading.min(keeps_sign.into());
            (leading, trailing) = match op {
                BinaryOp::Add | BinaryOp::Sub => (sign, trailing.min(step.trailing_zeros())),
                BinaryOp::Mul | BinaryOp::Shl => (sign, trailing),
                BinaryOp::LShr | BinaryOp::AShr | BinaryOp::UDiv | BinaryOp::URem => (leading, 0),
                BinaryOp::And => (leading, trailing),
                BinaryOp::Or | BinaryOp::Xor => {
                    (leading.min(step.leading_zeros()), trailing.min(step.trailing_zeros()))
                }
                _ => return None,
            };
            known = Some(KnownBits::with_zeros(width, leading, trailing));
        }
        known
    }

    fn gep_bits(&mut self, source: Type, operands: &[Value], width: u32) -> Option<KnownBits> {
        let base = self.some_bits(operands[0], width)?;
        let offset = split_gep(self.function, source, operands)?;
        let scales = offset.terms.iter().map(|term| term.scale.trailing_zeros());
        let exact = scales.fold(offset.constant.width(), u32::min);
        let constant = KnownBits::constant(offset.constant.resize(width, Signed));
        Some(base.binary(BinaryOp::Add, Flags::empty(), &constant).low(exact))
    }

    fn intrinsic_bits(&mut self, inst: Inst, width: u32) -> Option<KnownBits> {
        use Intrinsic::*;
        match as_intrinsic(self.function, inst.value())? {
            (intrinsic @ (UMin | UMax | SMin | SMax), &[left, right]) => {
                let (left, right) = (self.bits(left, width), self.bits(right, width));
                let leading = match intrinsic {
                    UMin => left.leading_zeros().max(right.leading_zeros()),
                    SMax => (left.is_non_negative() || right.is_non_negative()).into(),
                    _ => 0,
                };
                Some(left.either(&right).both(&KnownBits::with_zeros(width, leading, 0)))
            }
            (CtPop | Ctlz | Cttz, _) => {
                Some(KnownBits::with_zeros(width, Int::new(width, width.into()).leading_zeros(), 0))
            }
            (Abs, &[source, excludes_min]) => {
                let is_positive = self.function.as_int(excludes_min)?.is_one();
                let trailing = self.bits(source, width).trailing_zeros();
                Some(KnownBits::with_zeros(width, is_positive.into(), trailing))
            }
            (USubSat, &[left, _]) => {
                Some(KnownBits::with_zeros(width, self.bits(left, width).leading_zeros(), 0))
            }
            (PtrMask, &[pointer, mask]) if self.width(mask) == Some(width) => {
                let mask = self.bits(mask, width);
                Some(self.bits(pointer, width).binary(BinaryOp::And, Flags::empty(), &mask))
            }
            _ => None,
        }
    }
}

/// What the address of a global is a multiple of.
///
/// A function's address is that of its code only on some targets: Thumb and microMIPS set its low bit.
fn address_alignment(module: &Module, global: GlobalId) -> Option<Align> {
    let global = module.global(global);
    if let GlobalKind::Variable(variable) = global.kind {
        return variable.align;
    }
    let processor = module.triple().split('-').next()?;
    let is_plain = matches!(processor, "x86_64" | "i386" | "i686" | "aarch64" | "arm64");
    // C++ needs only the low bit, to tell a member function from a virtual one.
    let even = Align::from_bytes(2)?;
    let signature = global.signature()?;
    let stated = global.placement.code_align.or(module.attributes(signature.function).align)?;
    (is_plain && signature.prefix.is_none()).then_some(stated.min(even))
}

fn aligned(width: u32, align: Align) -> KnownBits {
    KnownBits::with_zeros(width, 0, align.bytes().ilog2())
}
