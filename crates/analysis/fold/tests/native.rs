//! Floats and wide integers against the host's own arithmetic.

use gyre_fold::Folder;
use gyre_ir::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const FLOAT: Type = Type::float(FloatKind::Float);
const DOUBLE: Type = Type::float(FloatKind::Double);

fn single(value: f32) -> Option<Constant> {
    let kind = ConstantKind::Float(Int::new(32, value.to_bits().into()));
    (!value.is_nan()).then_some(Constant { ty: FLOAT, kind })
}

fn double(value: f64) -> Option<Constant> {
    let kind = ConstantKind::Float(Int::new(64, value.to_bits()));
    (!value.is_nan()).then_some(Constant { ty: DOUBLE, kind })
}

fn wide(value: u128) -> Constant {
    Constant::int(Int::from_big(128, value))
}

/// Any number, with halves and the limits of narrow integers well represented.
fn numbers() -> impl Strategy<Value = f64> {
    use prop::num::f64::{INFINITE, NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let any = POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE;
    prop_oneof![any, (-600..600).prop_map(|it| f64::from(it) / 2.0), -1e20..1e20]
}

proptest! {
    #![proptest_config(Config {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn float_arithmetic(a in numbers(), b in numbers(), c in numbers()) {
        use {BinaryOp::*, Intrinsic::*};
        let module = Module::default();
        let folder = Folder::new(&module);
        let [x, y, z] = [a, b, c].map(|it| double(it).unwrap());
        for (op, result) in [(FAdd, a + b), (FSub, a - b), (FMul, a * b), (FDiv, a / b), (FRem, a % b)] {
            assert_eq!(folder.fold(Op::Binary(op), Flags::empty(), DOUBLE, &[&x, &y]), double(result));
        }
        let call = |it, arguments: &[&Constant]| folder.intrinsic(it, Flags::empty(), DOUBLE, arguments);
        let rounded = [(Floor, a.floor()), (Ceil, a.ceil()), (Trunc, a.trunc()), (Round, a.round())];
        let others = [(RoundEven, a.round_ties_even()), (FAbs, a.abs()), (Sqrt, a.sqrt())];
        for (intrinsic, result) in rounded.into_iter().chain(others) {
            assert_eq!(call(intrinsic, &[&x]), double(result), "{intrinsic:?}");
        }
        assert_eq!(call(CopySign, &[&x, &y]), double(a.copysign(b)));
        assert_eq!(call(Fma, &[&x, &y, &z]), double(a.mul_add(b, c)));
        assert_eq!(call(Minimum, &[&x, &y]), double(std::cmp::min_by(a, b, f64::total_cmp)));
        assert_eq!(call(MaxNum, &[&x, &y]), double(std::cmp::max_by(a, b, f64::total_cmp)));
    }

    #[test]
    fn float_conversions(a in numbers(), bits: u128, shift in 0..128) {
        let module = Module::default();
        let folder = Folder::new(&module);
        let cast = |op, ty, value: &Constant| folder.fold(Op::Cast(op), Flags::empty(), ty, &[value]);
        let (x, n) = (double(a).unwrap(), bits as i128 >> shift);
        assert_eq!(cast(CastOp::FpTrunc, FLOAT, &x), single(a as f32));
        assert_eq!(cast(CastOp::FpExt, DOUBLE, &single(a as f32).unwrap()), double((a as f32).into()));
        assert_eq!(cast(CastOp::SiToFp, FLOAT, &wide(n as u128)), single(n as f32));
        assert_eq!(cast(CastOp::UiToFp, DOUBLE, &wide(n as u128)), double(n as u128 as f64));
        for (op, intrinsic, clamped) in [
            (CastOp::FpToSi, Intrinsic::FpToSiSat, i64::from(a as i8)),
            (CastOp::FpToUi, Intrinsic::FpToUiSat, i64::from(a as u8)),
        ] {
            let byte = Constant::int(Int::from_i64(8, clamped));
            let exact = if a.trunc() == clamped as f64 { byte.clone() } else { Constant::poison(Type::I8) };
            assert_eq!(cast(op, Type::I8, &x), Some(exact));
            assert_eq!(folder.intrinsic(intrinsic, Flags::empty(), Type::I8, &[&x]), Some(byte));
        }
    }

    #[test]
    fn wide_integers(a: u128, b: u128, shift in 0..128u32) {
        let module = Module::default();
        let (folder, ty, b) = (Folder::new(&module), Type::int(128), b >> shift);
        let binary = |op, flags, b| folder.fold(Op::Binary(op), flags, ty, &[&wide(a), &wide(b)]);
        let or_poison = |it: Option<u128>| Some(it.map_or(Constant::poison(ty), wide));
        let (sa, sb) = (a as i128, b as i128);
        assert_eq!(binary(BinaryOp::Add, Flags::NUW, b), or_poison(a.checked_add(b)));
        assert_eq!(binary(BinaryOp::Mul, Flags::NSW, b), or_poison(sa.checked_mul(sb).map(|it| it as u128)));
        assert_eq!(binary(BinaryOp::SRem, Flags::empty(), b), sa.checked_rem(sb).map(|it| wide(it as u128)));
        assert_eq!(binary(BinaryOp::AShr, Flags::empty(), shift.into()), Some(wide((sa >> shift) as u128)));
        let call = |it, arguments: &[&Constant]| folder.intrinsic(it, Flags::empty(), ty, arguments);
        assert_eq!(call(Intrinsic::BSwap, &[&wide(a)]), Some(wide(a.swap_bytes())));
        assert_eq!(call(Intrinsic::BitReverse, &[&wide(a)]), Some(wide(a.reverse_bits())));
        assert_eq!(call(Intrinsic::FShl, &[&wide(a), &wide(a), &wide(b)]), Some(wide(a.rotate_left(b as u32))));
    }
}
