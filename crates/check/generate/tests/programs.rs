//! Programs are valid and repeatable, obey their switches, and shrink.

use std::cell::RefCell;

use gyre_domtree::DomTree;
use gyre_generate::{
    Features, Program, Seeded, array_loops, call_graphs, checked_loops, nests, open_ended_loops,
    programs, runner, slot_programs,
};
use gyre_ir_text::Document;
use gyre_verify::Verifier;
use proptest::strategy::{Strategy, ValueTree};

fn sample(features: Features, count: usize) -> String {
    let (strategy, mut runner) = (programs(features), runner(1, 1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current().to_string()).collect()
}

/// Asserts that `count` modules are valid, and that each of `marks` is in one of them.
fn assert_valid(modules: impl Strategy<Value: ToString>, count: u32, marks: &[&str]) {
    let missing = RefCell::new(marks.to_vec());
    let result = runner(0, count).run(&modules, |module| {
        let text = module.to_string();
        missing.borrow_mut().retain(|mark| !text.contains(mark));
        for function in &Document::parse(text)?.functions()? {
            Verifier::default().verify(function, &DomTree::new(function))?;
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert_eq!(missing.take(), [""; 0]);
}

#[test]
fn every_program_is_valid() {
    assert_valid(programs(Features::all()), 2000, &[]);
}

#[test]
fn slot_programs_are_valid() {
    let marks = ["@llvm.memcpy", "@llvm.memmove", "@llvm.memset", "@llvm.lifetime.end"];
    assert_valid(slot_programs(Features::all()), 200, &marks);
}

#[test]
fn call_graphs_are_valid() {
    let marks = [
        "recursion",
        "invoke",
        "resume",
        "catch ptr",
        "byval",
        "sret",
        "noalias",
        "!dbg",
        "alloca ptr",
        "internal",
        "private",
        "linkonce_odr",
        "weak_odr",
        "available_externally",
        "linkonce ",
        "weak ",
    ];
    assert_valid(call_graphs(Features::all()), 300, &marks);
}

#[test]
fn kernels_are_valid() {
    let least = i128::MIN.to_string();
    assert_valid(array_loops(), 300, &["fadd reassoc", "\nthen", "!tbaa", "noalias", &least]);
    assert_valid(nests(), 200, &["mul nsw", "%m\n"]);
    assert_valid(checked_loops(), 200, &["@panic", "@llvm.trap"]);
    assert_valid(open_ended_loops(), 200, &["\nseek", "\nnext"]);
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
