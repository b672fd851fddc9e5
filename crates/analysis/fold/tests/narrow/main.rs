//! Every integer rule against direct evaluation, at widths narrow enough to try every input.

mod lab;
mod lattices;
mod model;

use gyre_fold::Folder;
use gyre_ir::{BinaryOp, Constant, Flags, IntPredicate, Intrinsic, Value};
use lab::Lab;
use model::{Operation, TRAP, casts, rare_operations, two_operand_operations};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn all_operations(width: u32) -> Vec<(Operation, usize)> {
    let pairs = two_operand_operations().into_iter().map(|it| (it, 2));
    let casts = (1..=4).flat_map(|to| casts(width, to)).map(|it| (it, 1));
    let needs_two_bits = |it: &(Operation, usize)| {
        matches!(it.0, Operation::Call(Intrinsic::UCmp | Intrinsic::SCmp, _))
    };
    pairs
        .chain(casts)
        .chain(rare_operations())
        .filter(|it| width > 1 || !needs_two_bits(it))
        .collect()
}

fn tuples(values: &[Value], len: usize) -> Vec<Vec<Value>> {
    let extend = |all: Vec<Vec<Value>>, _| {
        all.iter()
            .flat_map(|start| values.iter().map(move |&it| [start, &[it][..]].concat()))
            .collect()
    };
    (0..len).fold(vec![Vec::new()], extend)
}

/// Folds `value`, and first any instruction that it is made of.
fn fold(lab: &Lab<'_>, value: Value) -> Option<Constant> {
    let function = &lab.function;
    let Some(inst) = function.as_inst(value) else { return function.as_constant(value).cloned() };
    let operands: Vec<Constant> =
        function.operands(inst).iter().map(|&it| fold(lab, it)).collect::<Option<_>>()?;
    let operands: Vec<&Constant> = operands.iter().collect();
    Folder::for_function(function).fold(
        function.op(inst),
        function.flags(inst),
        function.ty(value),
        &operands,
    )
}

#[test]
fn constants_fold_exactly_unless_they_trap() {
    for width in 1..=4 {
        let module = lab::module(1);
        let mut lab = Lab::new(&module);
        let constants = lab.constants(width);
        for (operation, arity) in all_operations(width) {
            for operands in tuples(&constants, arity) {
                let value = lab.add(operation, &operands);
                let expected = lab.table(value)[0];
                let folded = fold(&lab, value).map(|it| lab.function.constant(it));
                let is_right = match folded.map(|it| lab.table(it)[0]) {
                    None => expected & TRAP != 0,
                    Some(it) if operands.contains(constants.last().unwrap()) => {
                        model::refines(it, expected)
                    }
                    Some(it) => it == expected,
                };
                assert!(is_right, "{} gave {:?}", lab.show(value), folded.map(|it| lab.show(it)));
            }
        }
    }
}

/// Checks `outer(inner(x, a), b)`, in every order, for every argument or constant `a` and `b`.
fn check_nested_pairs(width: u32) -> usize {
    let (module, operations) = (lab::module(width), two_operand_operations());
    let mut simplified = 0;
    let leaves = |lab: &mut Lab<'_>, own| {
        let arguments = if own == width { lab.arguments.to_vec() } else { Vec::new() };
        [arguments, lab.constants(own)].concat()
    };
    for &first in &operations {
        let mut lab = Lab::new(&module);
        let x = lab.arguments[0];
        for operands in leaves(&mut lab, width).into_iter().flat_map(|it| [[x, it], [it, x]]) {
            let inner = lab.add(first, &operands);
            lab.check_facts(inner);
            if lab.check_simplification(inner) {
                continue;
            }
            let own = lab.width(inner);
            for other in leaves(&mut lab, own) {
                for &second in &operations {
                    for operands in [[inner, other], [other, inner]] {
                        let outer = lab.add(second, &operands);
                        simplified += usize::from(lab.check_simplification(outer));
                    }
                }
            }
        }
    }
    simplified
}

#[test]
fn nested_pairs_are_refined() {
    for width in 1..=3 {
        assert!(check_nested_pairs(width) > 1000);
    }
}

#[test]
fn conditions_combine_soundly() {
    let module = lab::module(2);
    let mut lab = Lab::new(&module);
    let ([x, y], constants) = (lab.arguments, lab.constants(2));
    let compares =
        two_operand_operations().into_iter().filter(|it| matches!(it, Operation::Compare(..)));
    let pairs: Vec<[Value; 2]> =
        constants.iter().map(|&it| [x, it]).chain([[x, y], [y, x]]).collect();
    let conditions: Vec<Value> = compares
        .flat_map(|op| pairs.iter().map(move |it| (op, it)))
        .map(|(op, it)| lab.add(op, it))
        .collect();
    let (booleans, mut simplified) = (lab.constants(1), 0);
    for pair in tuples(&conditions, 2) {
        let mut all = [BinaryOp::And, BinaryOp::Or]
            .map(|op| lab.add(Operation::Binary(op, Flags::empty()), &pair))
            .to_vec();
        for &constant in &booleans {
            all.push(lab.add(Operation::Select, &[pair[0], pair[1], constant]));
            all.push(lab.add(Operation::Select, &[pair[0], constant, pair[1]]));
        }
        simplified += all.into_iter().filter(|&it| lab.check_simplification(it)).count();
    }
    for &condition in &conditions {
        for arms in tuples(&[&[x, y], &constants[..]].concat(), 2) {
            let select = lab.add(Operation::Select, &[condition, arms[0], arms[1]]);
            if !lab.check_simplification(select) {
                for (&predicate, &bound) in
                    IntPredicate::ALL.iter().flat_map(|p| constants.iter().map(move |c| (p, c)))
                {
                    let test =
                        lab.add(Operation::Compare(predicate, Flags::empty()), &[select, bound]);
                    lab.check_simplification(test);
                }
            }
        }
    }
    assert!(simplified > 1000);
}

/// One of the latest values of this width, or now and then a constant.
fn pick(lab: &mut Lab<'_>, pool: &[Value], width: u32, choice: usize) -> Value {
    let latest: Vec<Value> =
        pool.iter().rev().copied().filter(|&it| lab.width(it) == width).take(4).collect();
    let from =
        if latest.is_empty() || choice.is_multiple_of(3) { lab.constants(width) } else { latest };
    from[choice / 3 % from.len()]
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn deep_expressions_keep_their_facts(steps in prop::collection::vec(prop::array::uniform5(0..10_000usize), 1..16)) {
        let module = lab::module(3);
        let mut lab = Lab::new(&module);
        let mut pool = lab.arguments.to_vec();
        for [kind, like, choices @ ..] in steps {
            let width = lab.width(pool[like % pool.len()]);
            let mut operations = all_operations(width);
            operations.extend([(Operation::Select, 3); 10]);
            let (operation, arity) = operations[kind % operations.len()];
            let mut operands: Vec<Value> = choices[..arity].iter().map(|&it| pick(&mut lab, &pool, width, it)).collect();
            if let Operation::Select = operation {
                operands[0] = pick(&mut lab, &pool, 1, choices[0]);
            }
            let value = lab.add(operation, &operands);
            lab.check_facts(value);
            if !lab.check_simplification(value) {
                pool.push(value);
            }
        }
    }
}
