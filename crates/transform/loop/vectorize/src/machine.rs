//! What operations cost on a function's processor. `slp-vectorizer` and `loop-nest` share this.

use gyre_ir::{Attribute, BinaryOp, CastOp, Function, Op, Type};
use gyre_target::{Operation, Target, VectorUnit};

/// What a function of the C library costs, and a lane of an intrinsic that becomes one.
const LIBRARY_CALL: u32 = 20;

/// How an operation is priced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Price {
    /// It leaves no code.
    Free,
    /// This many operations of one class.
    Of(Operation, u32),
    /// A call for each lane.
    Call,
}

/// What is known of the last operand of a shift or a division.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Amount {
    /// Each lane has its own.
    Varying,
    /// All lanes have the same.
    Uniform,
    /// It is a constant.
    Constant,
    /// It is one power of two.
    PowerOfTwo,
}

/// The costs of one function's processor.
#[derive(Clone, Copy)]
pub struct Machine<'t> {
    /// Its target.
    pub target: &'t Target,
    /// Its vector unit, if it has one and the function may use it.
    pub unit: Option<VectorUnit<'t>>,
    pointer_bits: u32,
}

fn own_features<'f>(function: &'f Function) -> &'f [u8] {
    function.attributes().string(b"target-features").unwrap_or_default()
}

impl<'t> Machine<'t> {
    /// The machine of `function`, on `target` or else on that of its module's triple.
    pub fn of(function: &Function, target: Option<&'t Target>) -> Self {
        let target = target.unwrap_or_else(|| Target::of_triple(function.module().triple()));
        Self::with_features(function, target, own_features(function))
    }

    /// The machine that `function` would have with one more target feature.
    pub(crate) fn with_feature(function: &Function, target: &'t Target, feature: &str) -> Self {
        let features = [own_features(function), b",+", feature.as_bytes()].concat();
        Self::with_features(function, target, &features)
    }

    fn with_features(function: &Function, target: &'t Target, features: &[u8]) -> Self {
        let module = function.module();
        let attribute = |key: &[u8]| function.attributes().string(key).unwrap_or_default();
        let mut unit = target.vector_unit(attribute(b"target-cpu"), features);
        unit = unit.filter(|_| !function.has(Attribute::NoImplicitFloat));
        if let (Some(unit), b"128") = (&mut unit, attribute(b"prefer-vector-width")) {
            unit.bits = unit.bits.min(128);
        }
        let pointer_bits = module.layout().map_or(64, |it| it.pointer_width(Default::default()));
        Self { target, unit, pointer_bits }
    }

    /// The width of a register. Without a vector unit, it is what a forced width would suit.
    pub fn register_bits(&self) -> u32 {
        self.unit.map_or(128, |unit| unit.bits)
    }

    /// The bits of an integer, a float or a pointer.
    pub fn bits(&self, ty: Type) -> u32 {
        ty.int_width().or(ty.float_kind().map(|it| it.width())).unwrap_or(self.pointer_bits)
    }

    /// How many registers some lanes fill.
    pub fn registers(&self, lane_bits: u32, lanes: u32) -> u32 {
        lane_bits.saturating_mul(lanes).div_ceil(self.register_bits()).max(1)
    }

    /// Whether one instruction does this to a whole register.
    pub fn is_native(&self, operation: Operation, lane_bits: u32) -> bool {
        self.unit.is_some_and(|unit| unit.cost(operation, lane_bits).is_some())
    }

    /// The cost of one operation on each of some lanes. A single lane is a scalar.
    pub fn cost(&self, operation: Operation, lane_bits: u32, lanes: u32) -> u32 {
        let scalar = || self.target.scalar_cost(operation, lane_bits);
        match self.unit.filter(|_| lanes > 1).and_then(|it| it.cost(operation, lane_bits)) {
            Some(cost) => cost * self.registers(lane_bits, lanes),
            None if lanes == 1 => scalar(),
            None => lanes * (scalar() + 2 * self.lane_move(lane_bits)),
        }
    }

    /// The cost of moving one lane to or from a scalar register.
    pub fn lane_move(&self, lane_bits: u32) -> u32 {
        self.unit.and_then(|it| it.cost(Operation::Lane, lane_bits)).unwrap_or(3)
    }

    /// The cost of something that has this price.
    pub fn pay(&self, price: Price, lane_bits: u32, lanes: u32) -> u32 {
        match price {
            Price::Free => 0,
            Price::Of(operation, times) => times * self.cost(operation, lane_bits, lanes),
            Price::Call if lanes == 1 => LIBRARY_CALL,
            Price::Call => lanes * (LIBRARY_CALL + 2 * self.lane_move(lane_bits)),
        }
    }

    /// The cost of making lanes wider or narrower, which doubles or halves them step by step.
    pub fn resize(&self, from: u32, to: u32, lanes: u32) -> u32 {
        let (mut bits, mut cost) = (from.max(to), 0);
        while lanes > 1 && bits > from.min(to).max(8) {
            cost += self.cost(Operation::Resize, bits, lanes);
            bits /= 2;
        }
        cost
    }

    /// The cost of an operation from lanes of `from` bits to lanes of `to`, with no access or call.
    pub fn operation(&self, op: Op, amount: Amount, [from, to]: [u32; 2], lanes: u32) -> u32 {
        let Op::Cast(cast) = op else { return self.pay(price(op, amount), from, lanes) };
        let convert = |operation, bits: u32| self.cost(operation, bits.max(32), lanes);
        self.resize(from, to, lanes)
            + match cast {
                CastOp::SiToFp => convert(Operation::Convert, from),
                CastOp::FpToSi => convert(Operation::Convert, to),
                CastOp::UiToFp if from < 32 => convert(Operation::Convert, from),
                CastOp::FpToUi if to < 32 => convert(Operation::Convert, to),
                CastOp::UiToFp => convert(Operation::ConvertUnsigned, from),
                CastOp::FpToUi => convert(Operation::ConvertUnsigned, to),
                CastOp::FpExt | CastOp::FpTrunc => self.cost(Operation::Float, from.min(to), lanes),
                _ => 0,
            }
    }
}

/// The price of an operation that is no cast, access or call.
pub fn price(op: Op, amount: Amount) -> Price {
    use BinaryOp::*;
    let once = |operation| Price::Of(operation, 1);
    match op {
        Op::Binary(Mul | UDiv | URem) if amount == Amount::PowerOfTwo => once(Operation::Shift),
        Op::Binary(SDiv | SRem) if amount == Amount::PowerOfTwo => Price::Of(Operation::Shift, 4),
        Op::Binary(Mul) => once(Operation::Multiply),
        Op::Binary(UDiv | SDiv) if amount == Amount::Constant => once(Operation::DivideByConstant),
        Op::Binary(URem | SRem) if amount == Amount::Constant => {
            Price::Of(Operation::DivideByConstant, 2)
        }
        Op::Binary(UDiv | SDiv | URem | SRem) => once(Operation::Divide),
        Op::Binary(Shl | LShr | AShr) if amount == Amount::Varying => {
            once(Operation::VariableShift)
        }
        Op::Binary(Shl | LShr | AShr) => once(Operation::Shift),
        Op::Binary(FAdd | FSub | FMul) | Op::FCmp(_) => once(Operation::Float),
        Op::Binary(FDiv) => once(Operation::FloatDivide),
        Op::Binary(FRem) => Price::Call,
        Op::ICmp(_) => once(Operation::Compare),
        Op::Select => once(Operation::Select),
        Op::Freeze | Op::Cast(_) => Price::Free,
        _ => once(Operation::Add),
    }
}
