//! One property for each transform, on generated loops. `harness.rs` says what a property asserts.

macro_rules! properties {
    ($($name:ident: $property:expr, fires $percent:literal%;)*) => {
        $(#[test] fn $name() { $property.check($percent) })*
    };
}

mod best_element;
mod branches;
mod counted;
mod harness;
mod memory;
mod passes;
mod unrolled;

use gyre::{Options, PassKind, Pipeline};
use gyre_cost::Cost;
use gyre_edit::Editor;
use gyre_generate::{
    Features, Program, array_loops, call_graphs, checked_loops, nests, open_ended_loops, programs,
    slot_programs,
};
use gyre_indvars::ExitValues;
use gyre_loop_rotate::LoopRotate;
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass};
use gyre_target::Target;
use proptest::prelude::*;

use Remainder::{Epilogue, Prologue};
use harness::{CANONICAL, Property, passes};
use unrolled::Copies;

const ROTATED: &str = "loop(loop-rotate)";
const UNROLL: &str = "loop(loop-rotate),loop-unroll";
const UNROLL_FULL: &str = "loop(loop-rotate,loop-unroll-full)";
const ALL_BRANCH_RULES: &str = "simplifycfg<hoist-common-insts;sink-common-insts;switch-range-to-icmp;switch-to-lookup;bonus-inst-threshold=3>";
/// A copy of an irreducible cycle may be a loop, which a second run would then find.
const REDUCIBLE: Features = Features::all().difference(Features::IRREDUCIBLE);
/// The cleanup of `-O2`, without its loop passes.
const CLEANED: &str =
    "sroa,early-cse,instcombine,simplifycfg,sroa,loop-simplify,lcssa,simplifycfg,dce";

properties! {
    loop_simplify: passes("loop-simplify"), fires 40%;
    lcssa: passes("lcssa"), fires 45%;
    mem2reg: passes("mem2reg").favouring(having(" = alloca ", 1)), fires 50%;
    instsimplify: passes("instsimplify"), fires 70%;
    instcombine: passes("instcombine").beyond("instsimplify"), fires 50%;
    instcombine_memory: passes("instcombine").on(slot_programs(Features::all())).beyond("instsimplify"), fires 30%;
    dce: passes("dce"), fires 40%;
    simplifycfg: passes("simplifycfg"), fires 35%;
    simplifycfg_everything: passes(ALL_BRANCH_RULES).beyond("simplifycfg<no-speculate-blocks>"), fires 10%;
    simplifycfg_graphs: passes("simplifycfg").on(branches::graphs()).beyond("simplifycfg<no-speculate-blocks>"), fires 5%;
    simplifycfg_graphs_everything: passes(ALL_BRANCH_RULES).on(branches::graphs()).beyond("simplifycfg"), fires 2%;
    simplifycfg_lookups: passes("simplifycfg<switch-to-lookup>").on(branches::lookups()).beyond("simplifycfg"), fires 50%;
    rotate: passes(ROTATED).beyond(CANONICAL), fires 60%;
    rotate_multi: passes(ROTATED).with(multi).favouring(having("\"deopt\"", 2)).beyond(ROTATED).idempotent(), fires 2%;
    rotate_forced: Property::new(forced_rotation).beyond(ROTATED), fires 25%;
    indvars: passes("loop(indvars)").beyond(CANONICAL), fires 60%;
    indvars_forced: passes("loop(loop-rotate,indvars)").with(rewrite_all).beyond(ROTATED), fires 60%;
    loop_deletion: passes("loop(loop-deletion)").beyond(CANONICAL), fires 30%;
    unroll_full: passes(UNROLL_FULL).showing("unrolled all"), fires 30%;
    unroll_by_bound: passes("loop-unroll<upperbound>").with(|it| it.unroll.max_upper_bound = 16).showing("at most"), fires 15%;
    unroll_estimated: passes(UNROLL_FULL).with(tight).showing("unrolled all"), fires 30%;
    unroll_partial: passes("loop-unroll<partial;full-unroll-max=0>").showing("by a factor"), fires 10%;
    unroll_by_count: passes("loop-unroll").with(|it| it.unroll.count = Some(4)).on(programs(REDUCIBLE)).showing("by a factor").idempotent(), fires 50%;
    unroll_epilogue_2: with_remainder(UNROLL, 2, Epilogue), fires 15%;
    unroll_epilogue_3: with_remainder(UNROLL, 3, Epilogue), fires 15%;
    unroll_epilogue_unrotated: with_remainder("loop-unroll", 4, Epilogue), fires 15%;
    unroll_epilogue_narrow: with_remainder(UNROLL, 8, Epilogue).on(counted::totalling()), fires 20%;
    unroll_prologue_4: with_remainder(UNROLL, 4, Prologue), fires 15%;
    unroll_prologue_unrotated: with_remainder("loop-unroll", 3, Prologue), fires 15%;
    unroll_prologue_narrow: with_remainder(UNROLL, 5, Prologue).on(counted::totalling()), fires 20%;
    unroll_whole_epilogue: with_remainder("loop-unroll", 4, Epilogue).with(|it| it.unroll.unrolls_remainder = true), fires 15%;
    unroll_whole_prologue: with_remainder("loop-unroll", 3, Prologue).with(|it| it.unroll.unrolls_remainder = true), fires 15%;
    unroll_reductions: with_remainder(UNROLL, 6, Epilogue).with(|it| it.unroll.splits_reductions = true).on(counted::totalling()).showing("%total"), fires 20%;
    peel_forced: passes("loop-peel").with(|it| it.unroll.peel_count = Some(2)).on(programs(REDUCIBLE)).showing("peeled").idempotent(), fires 80%;
    peel: passes("loop(loop-rotate,loop-peel)").with(|it| it.unroll.peel.allows_nests = true).showing("peeled"), fires 4%;
    peel_phis: passes("loop-peel").on(counted::lagging()).showing("a variable is fixed"), fires 80%;
    peel_comparisons: passes("loop-peel").on(counted::comparing_with_start()).showing("a comparison"), fires 10%;
    peel_last: passes("loop-peel").on(counted::comparing_with_end()).showing("the last"), fires 2%;
    reroll: passes("loop-reroll").on(unrolled::loops(Copies::Alike)).showing("rerolled"), fires 95%;
    reroll_altered: passes("loop-reroll").on(unrolled::loops(Copies::OneAltered)).showing("rerolled"), fires 5%;
    sroa: passes("sroa").on(memory::loops()).beyond("mem2reg"), fires 50%;
    early_cse: passes("early-cse"), fires 60%;
    early_cse_memory: passes("early-cse").on(memory::loops()).beyond("instsimplify"), fires 40%;
    licm: passes("loop(licm,loop-rotate,licm)").beyond(ROTATED), fires 40%;
    licm_best_element: passes("loop(licm)").on(best_element::loops()).showing("kept in registers"), fires 15%;
    licm_memory: passes("early-cse,loop(licm)").on(memory::loops()).showing("kept in registers"), fires 20%;
    inline: passes("inline").with(|it| it.inline.threshold = Some(1000)).on(call_graphs(Features::all())).showing("is inlined"), fires 50%;
    function_attrs: passes("function(sroa),function-attrs").on(call_graphs(Features::all())).beyond("sroa"), fires 50%;
    globals: passes("inline,globalopt,globaldce").on(call_graphs(Features::all())).beyond("inline"), fires 20%;
    o2_memory: passes("default<O2>").on(memory::loops()).beyond(CLEANED), fires 65%;
    o2_slots: passes("default<O2>").on(slot_programs(Features::all())).beyond(CLEANED), fires 50%;
    o2_call_graphs: passes("default<O2>").on(call_graphs(Features::all())), fires 90%;
    o2_kernels: passes("default<O2>").on(prop_oneof![array_loops(), nests(), checked_loops(), open_ended_loops()]).beyond(CLEANED), fires 50%;
    o2: passes("default<O2>").beyond(CLEANED), fires 75%;
}

/// A new pass is tested from the day that it is registered, alone and with each parameter.
#[test]
fn every_registered_pass() {
    for pass in gyre::known_passes().filter(|pass| pass.kind != PassKind::Inspection) {
        let parameters = pass.parameters().into_iter().map(|it| it.replace("=N", "=2"));
        for parameter in parameters.chain([String::new()]) {
            let text = format!("{}<{parameter}>", pass.name);
            println!("{text}");
            Property::new(move |options| Pipeline::parse(&text, options).unwrap()).check_briefly();
        }
    }
}

/// Programs whose text holds `mark` at least so many times.
fn having(mark: &'static str, count: usize) -> impl Strategy<Value = Program> {
    let has_enough = move |it: &Program| it.to_string().matches(mark).count() >= count;
    programs(Features::all()).prop_filter(mark, has_enough)
}

fn multi(options: &mut Options) {
    options.rotate.repeats = Some(true);
}

fn rewrite_all(options: &mut Options) {
    options.indvars.exit_values = ExitValues::Always;
    options.indvars.budget = 100;
}

#[derive(Clone, Copy, PartialEq)]
enum Remainder {
    Epilogue,
    Prologue,
}

/// Run-time unrolling of every loop that can be counted.
fn with_remainder(pipeline: &'static str, factor: u32, remainder: Remainder) -> Property {
    let tuning = format!("(runtime: true, runtime_count: {factor}, partial_threshold: 2000)");
    let both = format!("(loops_without_calls: {tuning}, loops_with_calls: {tuning})");
    let target = Target::from_ron(&format!("(version: 1, name: \"eager\", unrolling: {both})"));
    let mark = if remainder == Epilogue { "with an epilogue" } else { "with a prologue" };
    passes(pipeline).showing(mark).with(|Options { unroll, .. }| {
        (unroll.target, unroll.epilogue) = (Some(target.unwrap()), Some(remainder == Epilogue));
        (unroll.multi_exit, unroll.max_upper_bound, unroll.peel.budget) = (Some(true), 0, 100);
    })
}

/// Leaves full unrolling to the estimate of what folds.
fn tight(Options { unroll, .. }: &mut Options) {
    (unroll.threshold, unroll.max_iterations_to_analyze) = (Some(Cost(20)), 20);
    unroll.peel.is_allowed = false;
}

struct ForceRotation(LoopRotate);

impl LoopPass for ForceRotation {
    fn name(&self) -> &'static str {
        "forced rotation"
    }

    fn run(&self, editor: &mut Editor, id: Loop, _: &mut Context) {
        self.0.force(editor, id);
    }
}

fn forced_rotation(options: &Options) -> Pipeline {
    let mut pipeline = Pipeline::parse(ROTATED, options).unwrap();
    let rotate = LoopRotate { max_header_size: u32::MAX, ..options.rotate };
    pipeline.push_loop_passes(vec![Box::new(ForceRotation(rotate))]);
    pipeline
}
