//! Properties of the passes that decide branches, or move them.

use gyre_generate::{Features, call_graphs, checked_loops};
use proptest::prelude::*;
use proptest::sample::select;

use crate::branches::graphs;
use crate::harness::{CANONICAL, passes};

const NONTRIVIAL: &str = "loop(licm,simple-loop-unswitch<nontrivial>)";

properties! {
    jump_threading: passes("jump-threading").on(graphs()), fires 15%;
    jump_threading_loops: passes("sroa,jump-threading").beyond("sroa"), fires 1%;
    sccp: passes("sccp"), fires 20%;
    sccp_graphs: passes("sccp").on(graphs()), fires 15%;
    ipsccp: passes("ipsccp,cgscc(function-attrs),sccp").on(constant_calls()).showing("range("), fires 20%;
    correlated: passes("correlated-propagation"), fires 15%;
    correlated_graphs: passes("correlated-propagation").on(graphs()), fires 15%;
    correlated_checks: passes("correlated-propagation").on(checked_loops()), fires 5%;
    correlated_states: passes("correlated-propagation,jump-threading").on(state_machines()), fires 3%;
    unswitch_trivial: passes("loop(licm,simple-loop-unswitch)").beyond("loop(licm)"), fires 5%;
    unswitch: passes(NONTRIVIAL).beyond("loop(licm,simple-loop-unswitch)"), fires 5%;
    split_phases: passes("loop(loop-split)").on(state_machines()).showing("changes for good"), fires 15%;
    split_settled: passes("loop(loop-split)").on(state_machines()).showing("chose a default"), fires 5%;
    split_refill: passes("loop(loop-split)").on(cursors()).beyond(CANONICAL), fires 15%;
    checked_steps: passes("loop(indvars)").on(stepped_ranges()).showing("checks joined"), fires 15%;
    checked_strides: passes("loop(indvars)").on(strided_ranges()).showing("checks joined"), fires 15%;
    rotated_strides: passes("loop(loop-rotate),loop(loop-rotate),loop(loop-rotate)").on(unrotated_strides()).showing("first iteration"), fires 50%;
    o2_strides: passes("default<O2>").on(unrotated_strides()).showing("checks joined"), fires 15%;
    plain_increments: passes("loop(indvars)").on(stepped_ranges()).showing("plain increment"), fires 3%;
    tail_recursion: passes("tailcallelim").on(recursions()).showing(".recurse"), fires 25%;
    tail_calls: passes("simplifycfg,tailcallelim").on(call_graphs(Features::all())).beyond("simplifycfg"), fires 1%;
}

/// `template`, with each `$` replaced by a word from the next list.
fn filled(
    template: &'static str,
    words: &[&'static [&'static str]],
) -> impl Strategy<Value = String> + use<> {
    assert_eq!(template.matches('$').count(), words.len());
    let choices: Vec<_> = words.iter().map(|&list| select(list)).collect();
    choices.prop_map(move |words| {
        words.iter().fold(template.to_owned(), |text, word| text.replacen('$', word, 1))
    })
}

const PREDICATES: &[&str] = &["eq", "eq", "ne", "ult", "sgt"];
const FLAGS: &[&str] = &["", "", "nuw", "nsw"];

/// Loops that fork on their state once or twice, and may or may not change it on each way.
fn state_machines() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %x, i4 %y) {
        entry: br label %head
        head:
          %i = phi i4 [0, %entry], [%i.next, %latch]
          %a = phi i4 [$, %entry], [%a.next, %latch]
          %g = phi i4 [%y, %entry], [%g.next, %latch]
          %step = add $ i4 %a, 1
          %p = icmp $ i4 $, $
          %q = icmp $ i4 %a, $
          %c = $
          br i1 %c, label %left, label %right
        left:
          call void @see(i4 %step)
          br i1 $, label %right, label %latch
        right:
          %end = icmp eq i4 %i, %x
          br i1 %end, label %done, label %latch
        latch:
          %a.next = phi i4 [$, %left], [$, %right]
          %unset = icmp $ i4 $, 1
          %g.next = select i1 %unset, i4 $, i4 %g
          call void @see(i4 %g.next)
          %i.next = add i4 %i, 1
          %more = icmp ult i4 %i.next, 6
          br i1 %more, label %head, label %done
        done: ret i4 %step
        }";
    const BOUNDS: &[&str] = &["0", "0", "2", "%x", "%y"];
    const STATES: &[&str] = &["0", "2", "%a", "%a", "%step", "%step", "%x", "%i"];
    const TESTS: &[&str] = &[
        "xor i1 %p, true",
        "or i1 %p, %q",
        "select i1 %p, i1 %q, i1 false",
        "select i1 %p, i1 true, i1 %q",
        "freeze i1 %p",
    ];
    filled(
        TEMPLATE,
        &[
            &["%x", "%y", "0"],
            FLAGS,
            PREDICATES,
            &["%a", "%a", "%a", "%step", "%g"],
            BOUNDS,
            PREDICATES,
            BOUNDS,
            TESTS,
            &["%q", "%p", "false"],
            STATES,
            STATES,
            PREDICATES,
            &["%g", "%g", "%a"],
            &["%x", "3", "%i"],
        ],
    )
}

/// Nests whose inner loop may refill a cursor that the outer one may step.
fn cursors() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %x, i4 %y) {
        entry: br label %next
        next:
          %row.outer = phi i4 [0, %entry], [%row, %latch]
          %at.outer = phi i4 [$, %entry], [$, %latch]
          %end.outer = phi i4 [0, %entry], [$, %latch]
          %seen = add i4 %at.outer, %row.outer
          br label %poll
        poll:
          %row = phi i4 [%row.outer, %next], [%row.next, %refill]
          %at = phi i4 [%at.outer, %next], [$, %refill]
          %end = phi i4 [%end.outer, %next], [$, %refill]
          %unset = icmp eq i4 %at, 7
          br i1 $, label %ask, label %test
        test:
          %dry = icmp $ i4 %at, %end
          br i1 %dry, label %ask, label %body
        ask:
          %finished = icmp eq i4 %row, 3
          br i1 %finished, label %done, label %refill
        refill:
          %row.next = add i4 %row, 1
          call void @see(i4 %seen)
          br label %poll
        body:
          %step = add $ i4 %at, 1
          call void @see(i4 $)
          br i1 $, label %done, label %latch
        latch: br label %next
        done: ret i4 $
        }";
    const SEEN: &[&str] = &["%at", "%seen", "%row"];
    filled(
        TEMPLATE,
        &[
            &["0", "%y"],
            &["%step", "%step", "%step", "%row"],
            &["%end", "%end", "%end", "%x"],
            &["0", "%row", "%y"],
            &["%x", "%row.next"],
            &["%unset", "false"],
            &["eq", "uge", "sge"],
            FLAGS,
            SEEN,
            &["false", "%unset"],
            SEEN,
        ],
    )
}

/// Functions that call themselves on two ways, and may combine the results.
fn recursions() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %n, i4 %y) {
        entry:
          %slot = alloca i4
          store i4 %y, ptr %slot
          %less = lshr i4 %n, 1
          %old = load i4, ptr %slot
          switch i4 %n, label %one [i4 0, label %done  i4 2, label %two]
        one:
          call void @see(i4 %n)
          %a = call i4 @f(i4 %less, i4 $)
          %first = $ i4 %a, $
          $
          br label %done
        two:
          %b = call i4 @f(i4 %less, i4 $)
          %second = $ i4 $, %b
          ret i4 $
        done:
          %result = phi i4 [$, %entry], [$, %one]
          ret i4 %result
        }";
    const OPERATIONS: &[&str] =
        &["add", "add nsw", "add nuw", "mul nsw", "and", "or disjoint", "xor", "sub"];
    const VALUES: &[&str] = &["%y", "%n", "%old", "3"];
    filled(
        TEMPLATE,
        &[
            VALUES,
            OPERATIONS,
            VALUES,
            &["", "", "call void @see(i4 1)"],
            VALUES,
            OPERATIONS,
            VALUES,
            &["%second", "%second", "%b"],
            VALUES,
            &["%first", "%first", "%a"],
        ],
    )
}

/// Internal functions that are given constants, or their caller's parameters.
fn constant_calls() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define internal i4 @leaf(i4 %a, i4 %b) {
          call void @see(i4 %a)
          call void @see(i4 %b)
          ret i4 $
        }
        define $ i4 @middle(i4 %a, i4 %b) {
          %r = call i4 @leaf(i4 $, i4 $)
          ret i4 %r
        }
        define i4 @f(i4 %a, i4 %b) {
          %callee = select i1 true, ptr $, ptr null
          %p = call i4 @middle(i4 $, i4 $)
          %q = call i4 %callee(i4 $, i4 $)
          %r = call i4 @leaf(i4 $, i4 %p)
          %sum = add i4 %q, %r
          ret i4 %sum
        }";
    const VALUES: &[&str] = &["1", "1", "1", "-1", "%a", "%b", "poison"];
    filled(
        TEMPLATE,
        &[
            VALUES,
            &["internal", ""],
            VALUES,
            VALUES,
            &["@middle", "@middle", "@leaf"],
            VALUES,
            VALUES,
            VALUES,
            VALUES,
            VALUES,
        ],
    )
}

/// Loops whose step is checked for overflow, rightly or not, or is taken only below a bound.
fn stepped_ranges() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %x, i4 $ %n) {
        entry: br label %loop
        loop:
          %i = phi i4 [%x, %entry], [$, %loop]
          call void @see(i4 %i)
          %one = add $ i4 %i, 1
          %next = add $ i4 %i, $
          %a = icmp $
          %b = icmp $, %n
          %chosen = select i1 %b, i4 %next, i4 %i
          %more = $
          br i1 %more, label %loop, label %done
        done: ret i4 %i
        }";
    const CHECKS: &[&str] = &[
        "sge i4 %next, %one",
        "sgt i4 %next, %i",
        "uge i4 %next, %i",
        "ult i4 %one, %next",
        "slt i4 %i, 5",
        "ne i4 %i, -1",
        "ult i4 %one, -2",
        "ne i4 %next, 0",
        "sgt i4 %i, 2",
    ];
    filled(
        TEMPLATE,
        &[
            &["noundef", ""],
            &["%next", "%next", "%chosen"],
            FLAGS,
            FLAGS,
            &["1", "2", "3", "3", "-1"],
            CHECKS,
            &["slt i4 %next", "sle i4 %next", "ult i4 %next", "ule i4 %next", "ult i4 %one"],
            &["and i1 %a, %b", "select i1 %a, i1 %b, i1 false", "select i1 %b, i1 %a, i1 false"],
        ],
    )
}

/// `template` for a signed and for an unsigned range, whose predicates start with `?`.
fn of_either_sign(template: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (template, select(&["s", "u"][..])).prop_map(|(text, sign)| text.replace('?', sign))
}

/// Rotated `step_by` loops, exclusive and inclusive, and loops that miss that form by one word.
fn strided_ranges() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %x, i4 $ %n, i4 $ %k) {
        entry: br label %loop
        loop:
          %i = phi i4 [%x, %entry], [%next, %step]
          call void @see(i4 %i)
          %below = icmp $ i4 %i, $
          %one = add $ i4 %i, 1
          %from = $
          br i1 $, label %second, label %done
        second:
          %inside = icmp $ i4 %from, %n
          br i1 $, label %step, label %done
        step:
          $
          %next = add i4 %from, $
          %a = icmp $
          %b = icmp $ i4 %next, %n
          %more = $
          br i1 %more, label %loop, label %done
        done:
          %result = phi i4 [%i, %loop], [%i, %second], [$, %step]
          ret i4 %result
        }";
    const CHOSEN: &str = "select i1 %below, i4 %one, i4 %i";
    const CHECK: &str = "?ge i4 %next, %from";
    of_either_sign(filled(
        TEMPLATE,
        &[
            &["noundef", ""],
            &["noundef", ""],
            &["?lt", "?lt", "?lt", "?lt", "?le", "ult"],
            &["%n", "%n", "%n", "%n", "5"],
            &["", "", "", "nuw", "nsw"],
            &[CHOSEN, CHOSEN, "add i4 %i, 1"],
            &["%below", "%below", "%below", "true"],
            &["?le", "?le", "?lt"],
            &["%inside", "%inside", "true"],
            &["", "", "", "call void @see(i4 0)"],
            &["%k", "%k", "%k", "1", "-1", "-7"],
            &[CHECK, CHECK, CHECK, "?gt i4 %next, %from", "uge i4 %next, %i"],
            &["?le", "?le", "?lt"],
            &["and i1 %a, %b", "select i1 %a, i1 %b, i1 false", "select i1 %b, i1 %a, i1 false"],
            &["%i", "%i", "%next"],
        ],
    ))
}

/// An inclusive `step_by` as it is after inlining.
fn unrotated_strides() -> impl Strategy<Value = String> {
    const TEMPLATE: &str = "declare void @see(i4)
        define i4 @f(i4 noundef %x, i4 noundef %y, i4 $ %k) {
        entry:
          %n = $
          br label %loop
        loop:
          %from = phi i4 [%x, %entry], [%chosen, %body]
          %spent = phi i1 [false, %entry], [%last, %body]
          %gap = phi i4 [0, %entry], [$, %body]
          %sum = phi i4 [0, %entry], [%sum.next, %body]
          br i1 %spent, label %done, label %second
        second:
          %empty = icmp ?gt i4 %from, %n
          br i1 %empty, label %done, label %step
        step:
          %i = add i4 %from, %gap
          %wraps = icmp ?lt i4 %i, %from
          %beyond = icmp ?gt i4 %i, %n
          %ends = or i1 %wraps, %beyond
          br i1 %ends, label %done, label %body
        body:
          call void @see(i4 %i)
          %sum.next = add i4 %sum, %i
          %below = icmp ?lt i4 %i, %n
          %one = add i4 %i, 1
          %chosen = select i1 %below, i4 %one, i4 %i
          %last = select i1 %below, i1 %spent, i1 true
          br label %loop
        done: ret i4 $
        }";
    of_either_sign(filled(
        TEMPLATE,
        &[
            &["noundef", ""],
            &["add i4 %y, 0", "add i4 %y, 0", "add i4 7, 0", "add i4 5, 0", "add i4 -1, 0"],
            &["%k", "%k", "1", "2", "-3"],
            &["%sum", "%sum", "%from"],
        ],
    ))
}
