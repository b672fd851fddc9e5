//! Plants stale entries, by keeping a cache while its function is exchanged for a slightly different one.

use gyre_domtree::DomTree;
use gyre_ir::IntPredicate::Ult;
use gyre_ir::{Op, Position};
use gyre_ir_text::Document;
use gyre_loopinfo::LoopForest;

use super::*;
use crate::{Claim, ProgramPoint};

const LOOP: &str = "
define void @f(ptr %p, i8 range(i8 0, 50) %n, i8 %m) {
entry:
  %far = add i8 %n, 205
  %is_far = icmp ult i8 %far, %m
  %is_less = icmp ult i8 %n, %m
  br i1 %is_less, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i8 [ 0, %before ], [ %next, %loop ]
  %x = load i8, ptr %p
  %next = add nsw i8 %i, 1
  %more = icmp ne i8 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}";

fn with_scev<T>(text: &str, cache: &mut Cache, ask: impl FnOnce(&mut Scev) -> T) -> T {
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let dominators = DomTree::new(function);
    let loops = LoopForest::new(function, &dominators);
    ask(&mut Scev::new(function, &dominators, &loops, cache))
}

/// Fills every table.
fn ask_everything(scev: &mut Scev) {
    let (function, id) = (scev.function, scev.loops.iter().next().unwrap());
    scev.counts(id);
    scev.loop_effects(id);
    scev.back_edge(id);
    let point = ProgramPoint::At(Position::Start(scev.loops.header(id)));
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        if let (Op::ICmp(_), &[left, right]) = (function.op(inst), function.operands(inst)) {
            scev.proves(Claim::values(Ult, left, right), point);
            let expr = scev.expr(left).unwrap();
            scev.is_no_wrap(expr, Signedness::Signed);
        }
    }
}

/// The tables that are found stale once `old` has become `new` in the function's text.
fn stale_after(old: &str, new: &str) -> Vec<Table> {
    let mut cache = Cache::default();
    with_scev(LOOP, &mut cache, ask_everything);
    let mut empty = Cache { nodes: cache.nodes.clone(), ..Cache::default() };
    with_scev(&LOOP.replace(old, new), &mut empty, |scev| {
        Fresh(Scev::new(scev.function, scev.dominators, scev.loops, scev.cache))
            .stale_tables(&cache)
    })
}

#[test]
fn an_unchanged_function_has_nothing_stale() {
    assert_eq!(stale_after("100", "100"), []);
}

#[test]
fn each_table_is_read() {
    let plants = [
        (Table::Expression, "[ 0, %before ]", "[ 7, %before ]"),
        (Table::InductionVariable, "add nsw", "add"),
        (Table::BackEdge, "icmp ne", "icmp ult"),
        (Table::Range, "i8 0, 50", "i8 0, 60"),
        (Table::NoWrap, "%next, 100", "%next, 200"),
        (Table::DominatingConditions, "label %before, label %done", "label %done, label %before"),
        (Table::Inequality, "icmp ult i8 %n", "icmp uge i8 %n"),
        (Table::IterationBound, "%next, 100", "%next, 101"),
        (Table::ExitCount, "%next, 100", "%next, 99"),
        (Table::LoopCounts, "%next, 100", "%next, 99"),
        (Table::LoopEffects, "load i8", "load volatile i8"),
        (Table::LinearForm, "i8 0, 50", "i8 70, 120"),
    ];
    for (table, old, new) in plants {
        let stale = stale_after(old, new);
        assert!(stale.contains(&table), "{old} -> {new} gives {stale:?}, without {table:?}");
    }
}

#[test]
fn a_range_is_not_stale_because_a_new_flag_leads_to_a_wider_one() {
    const JOIN: &str = "
define i64 @f(i1 %skips, i64 %n) {
entry:
  br i1 %skips, label %join, label %loop
loop:
  %i = phi i64 [ %next, %loop ], [ 0, %entry ]
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %final = phi i64 [ %next, %loop ]
  br label %join
join:
  %last = phi i64 [ 0, %entry ], [ %final, %exit ]
  ret i64 %last
}";
    let range_of_last = |scev: &mut Scev| {
        let function = scev.function;
        let last = function.operands(function.terminator(function.blocks().last().unwrap()))[0];
        let expr = scev.expr(last).unwrap();
        scev.range(expr, Signedness::Signed).unwrap()
    };
    let (mut cache, flagged) = (Cache::default(), JOIN.replace("nsw", "nuw nsw"));
    let old = with_scev(JOIN, &mut cache, range_of_last);
    let new = with_scev(&flagged, &mut Cache::default(), range_of_last);
    assert_ne!(old.hull(new), old);
    assert_eq!(with_scev(&flagged, &mut cache, |scev| scev.check()), Ok(()));
}

#[test]
fn a_stale_entry_is_reported_even_after_it_is_forgotten() {
    let (mut cache, edited) = (Cache::default(), LOOP.replace("%next, 100", "%next, 99"));
    with_scev(LOOP, &mut cache, ask_everything);
    assert_eq!(with_scev(LOOP, &mut cache, |scev| scev.check()), Ok(()));
    with_scev(&edited, &mut cache, |_| ());
    cache.forget();
    assert!(with_scev(&edited, &mut cache, |scev| scev.check()).is_err());
    cache.reset();
    assert_eq!(with_scev(&edited, &mut cache, |scev| scev.check()), Ok(()));
}
