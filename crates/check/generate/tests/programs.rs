//! Programs are valid and repeatable, obey their switches, and shrink.

use gyre_domtree::DomTree;
use gyre_generate::{Features, Program, Seeded, programs, runner};
use gyre_ir_text::Document;
use gyre_verify::Verifier;
use proptest::strategy::{Strategy, ValueTree};

fn sample(features: Features, count: usize) -> String {
    let (strategy, mut runner) = (programs(features), runner(1, 1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current().to_string()).collect()
}

#[test]
fn every_program_is_valid() {
    let is_valid = |program: Program| {
        let document = Document::parse(program.to_string())?;
        let function = &document.functions()?[0];
        Ok(Verifier::default().verify(function, &DomTree::new(function))?)
    };
    runner(0, 2000).run(&programs(Features::all()), is_valid).unwrap();
}

#[test]
fn a_seed_names_one_program() {
    let text = |seed| Program::from_seed(seed, Features::all()).to_string();
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}

#[test]
fn each_switch_decides_whether_its_mark_appears() {
    let marks = [
        (Features::EXITS, "unreachable"),
        (Features::LATCHES, "\nlatch"),
        (Features::DEOPTIMIZE, "deoptimize"),
        (Features::SWITCHES, "switch"),
        (Features::IRREDUCIBLE, "middle"),
        (Features::WIDE, "i16"),
        (Features::POINTER_COUNTERS, "phi ptr"),
        (Features::FLOAT_COUNTERS, "phi double"),
        (Features::CHECKED_STEPS, "with.overflow"),
        (Features::COMPOUND_CONDITIONS, "and i1 "),
        (Features::FLAGS, "nsw"),
        (Features::DIVISIONS, "div "),
        (Features::LOADS, "@table"),
        (Features::CALLS, "@observe"),
        (Features::ASSUMES, "@llvm.assume"),
        (Features::MUST_PROGRESS, "mustprogress"),
        (Features::HINTS, "branch_weights"),
        (Features::POISON, "freeze"),
        (Features::ALLOCAS, "alloca"),
    ];
    let all = sample(Features::all(), 300);
    for (feature, mark) in marks {
        assert!(all.contains(mark), "no program has {mark:?}");
        assert!(!sample(Features::all() - feature, 300).contains(mark), "{feature:?} is ignored");
    }
}

#[test]
fn programs_shrink_to_little_more_than_what_fails() {
    let fails = |program: &Program| program.to_string().contains("@llvm.smax");
    let failing = (0..).map(|seed| Seeded::new(seed, Features::all()));
    for seeded in failing.filter(|it| fails(&it.program())).take(5) {
        let shrunk = seeded.shrink(fails);
        assert!(fails(&shrunk) && shrunk.to_string().lines().count() < 40, "{shrunk}");
    }
}
