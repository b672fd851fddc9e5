//! Known bits and ranges against the sets that they stand for, and facts about loop counters.

use gyre_fold::{ConstantRange, KnownBits, is_known_non_zero, known_bits};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{Builder, Function, Int, IntPredicate, Type};

use crate::model::{Operation, Outcomes, POISON, TRAP, evaluate, members, two_operand_operations};

const WIDTH: u32 = 4;

fn numbers(set: Outcomes) -> impl Iterator<Item = Int> {
    members(set & !(POISON | TRAP)).map(|it| Int::from_i64(WIDTH, it))
}

#[test]
fn known_bits_hold_for_every_result() {
    let mut all = Vec::new();
    for (ones, free) in
        (0..16).flat_map(|a| (0..16).map(move |b| (a, b))).filter(|(a, b)| a & b == 0)
    {
        let [least, greatest] =
            [ones, ones | free].map(|it| KnownBits::constant(Int::new(WIDTH, it)));
        let set: Outcomes = (0..16).filter(|it| it & !free == ones).map(|it| 1 << it).sum();
        all.push((least.either(&greatest), set));
    }
    for operation in two_operand_operations() {
        let Operation::Binary(op, flags) = operation else { continue };
        for (left, right) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let bits = left.0.binary(op, flags, &right.0);
            let is_right = numbers(evaluate(operation, WIDTH, &[left.1, right.1]))
                .all(|it| bits.contains(&it));
            assert!(
                is_right && bits.zeros().and(bits.ones()).is_zero(),
                "{operation:?} of {left:?}, {right:?}"
            );
        }
    }
}

#[test]
fn ranges_match_their_members() {
    let mut all = Vec::new();
    for (first, span) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
        let set: Outcomes = (first..=first + span).map(|it| 1 << (it % 16)).sum();
        all.push((ConstantRange::new(Int::new(WIDTH, first), Int::new(WIDTH, first + span)), set));
    }
    for (range, set) in &all {
        assert!(numbers(0xFFFF).filter(|it| range.contains(it)).eq(numbers(*set)));
        for signedness in [Signed, Unsigned] {
            assert_eq!(
                numbers(*set).min_by(|a, b| a.compare(b, signedness)),
                Some(range.min(signedness))
            );
            assert_eq!(
                numbers(*set).max_by(|a, b| a.compare(b, signedness)),
                Some(range.max(signedness))
            );
        }
        for (other, other_set) in &all {
            let hull = range.hull(other);
            assert!(numbers(set | other_set).all(|it| hull.contains(&it)));
            for &predicate in IntPredicate::ALL {
                let compare = Operation::Compare(predicate, gyre_ir::Flags::empty());
                let outcomes = evaluate(compare, WIDTH, &[*set, *other_set]);
                assert_eq!(
                    range.compare(predicate, other),
                    (outcomes != 0b11).then_some(outcomes == 0b10)
                );
            }
        }
    }
}

#[test]
fn facts_about_a_recurrence_hold_on_every_iteration() {
    let module = crate::lab::module(WIDTH);
    let mut function = Function::new(&module, module.global_ids().next().unwrap());
    let mut informative = 0;
    for operation in two_operand_operations() {
        let Operation::Binary(op, flags) = operation else { continue };
        for (start, step) in (0..16).flat_map(|a| (0..16).map(move |b| (a, b))) {
            function.reset(function.id());
            let mut b = Builder::new(&mut function);
            let [entry, body] = [(); 2].map(|()| b.create_block());
            let (first, amount) = (b.int(WIDTH, start), b.int(WIDTH, step));
            b.start_block(entry);
            b.jump(body);
            b.start_block(body);
            let phi = b.phi(Type::int(WIDTH), &[first, first], &[entry, body]);
            let next = b.binary(op, flags, phi.value(), amount);
            b.set_operand(phi, 1, next);
            b.jump(body);
            b.finish().unwrap();

            let seen = (0..16)
                .fold(1 << start, |seen, _| seen | evaluate(operation, WIDTH, &[seen, 1 << step]));
            let bits = known_bits(&function, phi.value()).unwrap();
            assert!(
                numbers(seen).all(|it| bits.contains(&it)),
                "{operation:?} from {start} by {step}"
            );
            assert!(!is_known_non_zero(&function, phi.value()) || seen & 1 == 0);
            informative += usize::from(!bits.is_unknown());
        }
    }
    assert!(informative > 1000);
}
