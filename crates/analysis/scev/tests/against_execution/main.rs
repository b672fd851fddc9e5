//! Everything that scalar evolution states is compared with what the interpreter sees.

mod witness;

use gyre_generate::{Features, Seeded};
use gyre_interp::Budget;
use gyre_ir::IntPredicate;

use witness::{Tally, check};

/// Every combination of up to three `i4` arguments.
const EXHAUSTIVE: Budget =
    Budget { runs: 0, exhaustive_bits: 12, fuel: 400, total_fuel: u64::MAX, seed: 0 };

fn check_all(texts: impl Iterator<Item = String>) -> Tally {
    let mut tally = Tally::default();
    for text in texts {
        check(&text, &EXHAUSTIVE, &mut tally).unwrap_or_else(|fault| panic!("{fault}"));
    }
    tally
}

fn predicates() -> impl Iterator<Item = &'static str> + Clone {
    IntPredicate::ALL.iter().map(|predicate| predicate.keyword())
}

fn pairs<A: Clone, B>(
    left: impl IntoIterator<Item = A>,
    right: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    left.into_iter().flat_map(move |a| right.clone().into_iter().map(move |b| (a.clone(), b)))
}

/// A loop from `%a` toward `%b`. `head` ends the signature, and `body` makes `%next` and `%go`.
fn context(head: &str, guard: &str, body: &str) -> String {
    format!(
        "define void @f(i4 %a, i4 %b{head} {{
        entry:
          %enter = {guard}
          br i1 %enter, label %loop, label %done
        loop:
          %i = phi i4 [ %a, %entry ], [ %next, %loop ]
          {body}
          br i1 %go, label %loop, label %done
        done:
          ret void
        }}"
    )
}

const ALWAYS: &str = "or i1 true, true";
const STEPS: [&str; 5] = ["add", "add nsw", "add nuw", "sub nsw", "sub nuw"];

#[test]
fn every_predicate_step_and_flag() {
    let shapes = [(")", false, "%i"), (")", true, "%next"), (") mustprogress", false, "%next")];
    let tally =
        check_all(pairs(pairs(predicates(), -8..8), pairs(STEPS, shapes).collect::<Vec<_>>()).map(
            |((predicate, amount), (step, (head, is_guarded, tested)))| {
                let guard =
                    if is_guarded { &format!("icmp {predicate} i4 %a, %b") } else { ALWAYS };
                context(
                    head,
                    guard,
                    &format!(
                        "%next = {step} i4 %i, {amount}\n%go = icmp {predicate} i4 {tested}, %b"
                    ),
                )
            },
        ));
    assert!(tally.exact_counts * 3 > tally.loops, "{} of {}", tally.exact_counts, tally.loops);
}

#[test]
fn run_time_steps() {
    let guards = [ALWAYS, "icmp sgt i4 %s, 0", "icmp slt i4 %s, 0", "icmp ne i4 %s, 0"];
    let tally =
        check_all(pairs(pairs(predicates(), STEPS), guards).map(|((predicate, step), guard)| {
            let head = if guard == ALWAYS { ", i4 %s) mustprogress" } else { ", i4 %s)" };
            context(
                head,
                guard,
                &format!("%next = {step} i4 %i, %s\n%go = icmp {predicate} i4 %next, %b"),
            )
        }));
    assert!(tally.exact_counts >= 20, "{}", tally.exact_counts);
}

#[test]
fn checked_steps() {
    let ops = ["uadd", "sadd", "usub", "ssub"];
    let tally = check_all(pairs(pairs(predicates(), ops), [-8, -3, -1, 1, 2, 7]).map(
        |((predicate, op), amount)| {
            let body = format!(
                "%pair = call {{ i4, i1 }} @llvm.{op}.with.overflow.i4(i4 %i, i4 {amount})
            %next = extractvalue {{ i4, i1 }} %pair, 0
            %carry = extractvalue {{ i4, i1 }} %pair, 1
            %inside = icmp {predicate} i4 %next, %b
            %go = select i1 %carry, i1 false, i1 %inside"
            );
            context(")", ALWAYS, &body)
        },
    ));
    assert!(tally.exact_counts * 3 > tally.loops, "{} of {}", tally.exact_counts, tally.loops);
}

#[test]
fn two_counters_and_moving_bounds() {
    let bounds = [
        "add i4 %j, -1",
        "add nsw i4 %j, -2",
        "sub nuw i4 %j, 1",
        "add nsw i4 %j, 1",
        "lshr i4 %j, 1",
    ];
    let tally = check_all(
        pairs(pairs(predicates(), bounds), pairs(STEPS, [1, 3, -1]).collect::<Vec<_>>()).map(
            |((predicate, bound), (step, amount))| {
                let body = format!(
                    "%j = phi i4 [ %b, %entry ], [ %moved, %loop ]
            %moved = {bound}
            %next = {step} i4 %i, {amount}
            %go = icmp {predicate} i4 %i, %j"
                );
                context(")", ALWAYS, &body)
            },
        ),
    );
    assert!(tally.exact_counts >= 90, "{}", tally.exact_counts);
}

#[test]
fn values_that_run_out_of_bits() {
    let steps = [
        "lshr i4 %i, 1",
        "ashr i4 %i, 1",
        "shl i4 %i, 3",
        "udiv i4 %i, 3",
        "sdiv i4 %i, 2",
        "and i4 %i, %less",
    ];
    let tally = check_all(pairs(pairs(predicates(), steps), pairs(["%i", "%next"], [-1, 0, 1]).collect::<Vec<_>>()).map(|((predicate, step), (tested, bound))| {
        context(")", ALWAYS, &format!("%less = add i4 %i, -1\n%next = {step}\n%go = icmp {predicate} i4 {tested}, {bound}")).replace(", i4 %b", "")
    }));
    assert!(tally.defined_runs > 1000);
}

#[test]
fn inclusive_ranges_with_a_flag() {
    let tally = check_all(
        [("ult", "ugt", "nuw"), ("slt", "sgt", "nsw"), ("slt", "sgt", "")].into_iter().map(
            |(below, above, flag)| {
                format!(
                    "define void @f(i4 %a, i4 %b) {{
            entry:
              br label %head
            head:
              %i = phi i4 [ %a, %entry ], [ %next, %body ]
              %done = phi i1 [ false, %entry ], [ %last, %body ]
              %past = icmp {above} i4 %i, %b
              %stop = select i1 %done, i1 true, i1 %past
              br i1 %stop, label %exit, label %body
            body:
              %more = icmp {below} i4 %i, %b
              %step = zext i1 %more to i4
              %next = add {flag} i4 %i, %step
              %last = xor i1 %more, true
              br label %head
            exit:
              ret void
            }}"
                )
            },
        ),
    );
    assert!(tally.exact_counts >= 2, "{}", tally.exact_counts);
}

/// Ranges and proofs: two operations in a row, under a guard, and each comparison of the result.
#[test]
fn every_pair_of_operations() {
    let ops = [
        "add i4 X, 5",
        "add nsw i4 X, %b",
        "sub nuw i4 X, %b",
        "sub i4 %b, X",
        "mul i4 X, 6",
        "mul i4 X, %b",
        "shl nuw i4 X, 1",
        "udiv i4 X, 3",
        "urem i4 X, %b",
        "sdiv i4 X, 2",
        "lshr i4 X, 1",
        "ashr i4 X, 1",
        "and i4 X, 6",
        "and i4 X, %b",
        "or i4 X, %b",
        "xor i4 X, -1",
        "call i4 @llvm.smax.i4(i4 X, i4 %b)",
        "call i4 @llvm.umin.i4(i4 X, i4 %b)",
        "call i4 @llvm.usub.sat.i4(i4 X, i4 %b)",
        "call i4 @llvm.uadd.sat.i4(i4 X, i4 3)",
        "call i4 @llvm.abs.i4(i4 X, i1 false)",
        "select i1 %less, i4 X, i4 %b",
    ];
    let tests: String = predicates().map(|it| format!("%{it} = icmp {it} i4 %y, %a\n")).collect();
    let tally =
        check_all(pairs(pairs(ops, ops), ["ult", "sge"]).map(|((first, second), guard)| {
            let (first, second) = (first.replace('X', "%a"), second.replace('X', "%x"));
            format!(
                "define void @f(i4 %a, i4 %b) {{
              %less = icmp slt i4 %a, %b
              %guard = icmp {guard} i4 %b, %a
              br i1 %guard, label %then, label %done
            then:
              %x = {first}
              %y = {second}
              {tests}
              ret void
            done:
              ret void
            }}"
            )
        }));
    assert!(tally.decided_comparisons > 800, "{}", tally.decided_comparisons);
}

/// `GYRE_CASES` asks for more programs.
#[test]
fn generated_loops() {
    let count = std::env::var("GYRE_CASES").map_or(1500, |count| count.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..count {
        let plain = Features::all() - Features::ALLOCAS;
        let features = [
            plain,
            plain - Features::ODD_CONTROL - Features::EFFECTS,
            plain - Features::WIDE - Features::CALLS,
        ];
        let seeded = Seeded::new(seed, features[seed as usize % features.len()]);
        if check(&seeded.program().to_string(), &Budget::QUICK, &mut tally).is_err() {
            let fails = |text: String| check(&text, &Budget::QUICK, &mut Tally::default());
            let smallest = seeded.shrink(|program| fails(program.to_string()).is_err());
            panic!("seed {seed}: {}", fails(smallest.to_string()).unwrap_err());
        }
    }
    assert!(tally.exact_counts * 5 > tally.loops, "{} of {}", tally.exact_counts, tally.loops);
}
