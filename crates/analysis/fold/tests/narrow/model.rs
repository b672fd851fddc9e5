//! A direct evaluator for integers of up to four bits, which shares no code with the crate.
//!
//! A value is the set of things that a use of it may see, so `undef` is every number at once.

use gyre_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};

/// One bit for each number, then [`POISON`] and [`TRAP`].
pub(crate) type Outcomes = u32;

const POISONED: i64 = 16;
const TRAPPED: i64 = 17;
pub(crate) const POISON: Outcomes = 1 << POISONED;
pub(crate) const TRAP: Outcomes = 1 << TRAPPED;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    Binary(BinaryOp, Flags),
    Compare(IntPredicate, Flags),
    Cast(CastOp, Flags, u32),
    /// With the value of its flag, if it has one.
    Call(Intrinsic, Option<bool>),
    /// One member of the result of a `with.overflow` intrinsic.
    Checked(Intrinsic, u32),
    Select,
}

pub(crate) fn undef(width: u32) -> Outcomes {
    (1 << (1 << width)) - 1
}

pub(crate) fn members(mut set: Outcomes) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros().into());
        set &= set.wrapping_sub(1);
        member
    })
}

/// Whether a program that saw `original` may see `replacement` instead.
pub(crate) fn refines(replacement: Outcomes, original: Outcomes) -> bool {
    original & TRAP != 0
        || original & POISON != 0 && replacement & TRAP == 0
        || replacement & !original == 0
}

/// Everything that `operation` may give. `width` is that of its last operand.
pub(crate) fn evaluate(operation: Operation, width: u32, operands: &[Outcomes]) -> Outcomes {
    let operand = |index: usize| members(operands.get(index).copied().unwrap_or(1));
    let mut result = 0;
    for a in operand(0) {
        for b in operand(1) {
            for c in operand(2) {
                result |= 1 << step(operation, Width(width), [a, b, c]);
            }
        }
    }
    result
}

#[derive(Clone, Copy)]
struct Width(u32);

impl Width {
    fn wrap(self, value: i64) -> i64 {
        value.rem_euclid(1 << self.0)
    }

    fn signed(self, value: i64) -> i64 {
        let half = 1 << (self.0 - 1);
        self.wrap(value + half) - half
    }

    /// The wrapped result, unless a flag rules out one of the exact ones.
    fn checked(self, flags: Flags, unsigned: i64, signed: i64) -> i64 {
        let wraps = flags.contains(Flags::NUW) && self.wrap(unsigned) != unsigned
            || flags.contains(Flags::NSW) && self.signed(signed) != signed;
        if wraps { POISONED } else { self.wrap(unsigned) }
    }
}

fn step(operation: Operation, width: Width, [a, b, c]: [i64; 3]) -> i64 {
    let (sa, sb) = (width.signed(a), width.signed(b));
    match operation {
        _ if [a, b, c].contains(&TRAPPED) => TRAPPED,
        Operation::Select if a != POISONED => [c, b][a as usize],
        Operation::Binary(op, _) if op.is_division() && (b == 0 || b == POISONED) => TRAPPED,
        _ if [a, b, c].contains(&POISONED) => POISONED,
        Operation::Binary(op, flags) => binary(op, flags, width, a, b),
        Operation::Compare(_, Flags::SAMESIGN) if (sa < 0) != (sb < 0) => POISONED,
        Operation::Compare(predicate, _) => {
            let outcomes = [
                a == b,
                a != b,
                a > b,
                a >= b,
                a < b,
                a <= b,
                sa > sb,
                sa >= sb,
                sa < sb,
                sa <= sb,
            ];
            outcomes[predicate as usize].into()
        }
        Operation::Cast(_, Flags::NNEG, _) if sa < 0 => POISONED,
        Operation::Cast(CastOp::SExt, _, to) => Width(to).wrap(sa),
        Operation::Cast(_, flags, to) => Width(to).checked(flags, a, sa),
        Operation::Call(intrinsic, flag) => call(intrinsic, flag == Some(true), width, [a, b, c]),
        Operation::Checked(intrinsic, member) => {
            let (flag, op) = match intrinsic {
                Intrinsic::UAddWithOverflow => (Flags::NUW, BinaryOp::Add),
                Intrinsic::SAddWithOverflow => (Flags::NSW, BinaryOp::Add),
                Intrinsic::USubWithOverflow => (Flags::NUW, BinaryOp::Sub),
                Intrinsic::SSubWithOverflow => (Flags::NSW, BinaryOp::Sub),
                Intrinsic::UMulWithOverflow => (Flags::NUW, BinaryOp::Mul),
                _ => (Flags::NSW, BinaryOp::Mul),
            };
            let overflows = binary(op, flag, width, a, b) == POISONED;
            [binary(op, Flags::empty(), width, a, b), overflows.into()][member as usize]
        }
        Operation::Select => unreachable!("handled above"),
    }
}

fn binary(op: BinaryOp, flags: Flags, width: Width, a: i64, b: i64) -> i64 {
    use BinaryOp::*;
    let (sa, sb) = (width.signed(a), width.signed(b));
    let exact =
        |value, rest| if flags == Flags::EXACT && rest != 0 { POISONED } else { width.wrap(value) };
    match op {
        Shl | LShr | AShr if b >= width.0.into() => POISONED,
        SDiv | SRem if width.signed(sa / sb) != sa / sb => TRAPPED,
        Or if flags == Flags::DISJOINT && a & b != 0 => POISONED,
        Add => width.checked(flags, a + b, sa + sb),
        Sub => width.checked(flags, a - b, sa - sb),
        Mul => width.checked(flags, a * b, sa * sb),
        Shl => width.checked(flags, a << b, sa << b),
        UDiv => exact(a / b, a % b),
        SDiv => exact(sa / sb, sa % sb),
        LShr => exact(a >> b, a % (1 << b)),
        AShr => exact(sa >> b, a % (1 << b)),
        URem => a % b,
        SRem => width.wrap(sa % sb),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        _ => unreachable!("an integer operation"),
    }
}

fn call(intrinsic: Intrinsic, flag: bool, width: Width, [a, b, c]: [i64; 3]) -> i64 {
    use Intrinsic::*;
    let (sa, sb, bits) = (width.signed(a), width.signed(b), i64::from(width.0));
    let unsigned = |value: i64| value.clamp(0, (1 << bits) - 1);
    let signed = |value: i64| value.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1);
    let result = match intrinsic {
        Abs if flag && signed(-sa) != -sa => return POISONED,
        Ctlz | Cttz if flag && a == 0 => return POISONED,
        UShlSat | SShlSat if b >= bits => return POISONED,
        Abs => sa.abs(),
        Ctlz => (0..bits).rev().take_while(|bit| a >> bit & 1 == 0).count() as i64,
        Cttz => (0..bits).take_while(|bit| a >> bit & 1 == 0).count() as i64,
        CtPop => a.count_ones().into(),
        BitReverse => (0..bits).fold(0, |all, bit| all << 1 | a >> bit & 1),
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => sa.min(sb),
        SMax => sa.max(sb),
        UCmp => (a - b).signum(),
        SCmp => (sa - sb).signum(),
        UAddSat => unsigned(a + b),
        USubSat => unsigned(a - b),
        UShlSat => unsigned(a << b),
        SAddSat => signed(sa + sb),
        SSubSat => signed(sa - sb),
        SShlSat => signed(sa << b),
        FShl => (a << bits | b) << (c % bits) >> bits,
        FShr => (a << bits | b) >> (c % bits),
        _ => unreachable!("a modelled intrinsic"),
    };
    width.wrap(result)
}

/// Every operation on two integers of one width, with each of its flags.
pub(crate) fn two_operand_operations() -> Vec<Operation> {
    use {BinaryOp::*, Intrinsic::*};
    let mut all = Vec::new();
    let mut with = |ops: &[BinaryOp], flags: &[Flags]| {
        all.extend(
            ops.iter().flat_map(|&op| flags.iter().map(move |&it| Operation::Binary(op, it))),
        );
    };
    with(&[Add, Sub, Mul, Shl], &[Flags::empty(), Flags::NUW, Flags::NSW]);
    with(&[UDiv, SDiv, LShr, AShr], &[Flags::empty(), Flags::EXACT]);
    with(&[URem, SRem, And, Or, Xor], &[Flags::empty()]);
    with(&[Or], &[Flags::DISJOINT]);
    all.extend(IntPredicate::ALL.iter().map(|&it| Operation::Compare(it, Flags::empty())));
    all.push(Operation::Compare(IntPredicate::Ult, Flags::SAMESIGN));
    all.extend([UMin, UMax, SMin, SMax].map(|it| Operation::Call(it, None)));
    all
}

/// The other intrinsics, each with its number of integer operands.
pub(crate) fn rare_operations() -> Vec<(Operation, usize)> {
    use Intrinsic::*;
    let mut all = Vec::new();
    for flag in [false, true] {
        all.extend([Abs, Ctlz, Cttz].map(|it| (Operation::Call(it, Some(flag)), 1)));
        let checked = [
            UAddWithOverflow,
            SAddWithOverflow,
            USubWithOverflow,
            SSubWithOverflow,
            UMulWithOverflow,
            SMulWithOverflow,
        ];
        all.extend(checked.map(|it| (Operation::Checked(it, flag.into()), 2)));
    }
    all.extend([CtPop, BitReverse].map(|it| (Operation::Call(it, None), 1)));
    let pairs = [UCmp, SCmp, UAddSat, USubSat, UShlSat, SAddSat, SSubSat, SShlSat];
    all.extend(pairs.map(|it| (Operation::Call(it, None), 2)));
    all.extend([FShl, FShr].map(|it| (Operation::Call(it, None), 3)));
    all
}

/// Every conversion between two widths, with each of its flags.
pub(crate) fn casts(from: u32, to: u32) -> Vec<Operation> {
    let (trunc, none) = (CastOp::Trunc, Flags::empty());
    let casts = match from.cmp(&to) {
        std::cmp::Ordering::Greater => {
            vec![(trunc, none), (trunc, Flags::NUW), (trunc, Flags::NSW)]
        }
        std::cmp::Ordering::Less => {
            vec![(CastOp::ZExt, none), (CastOp::ZExt, Flags::NNEG), (CastOp::SExt, none)]
        }
        std::cmp::Ordering::Equal => vec![(CastOp::BitCast, none)],
    };
    casts.into_iter().map(|(op, flags)| Operation::Cast(op, flags, to)).collect()
}
