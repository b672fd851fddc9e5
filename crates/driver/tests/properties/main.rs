//! One property for each transform, on generated loops. `harness.rs` says what a property asserts.

mod harness;

use gyre::{Options, Pipeline};
use gyre_edit::Editor;
use gyre_generate::{Features, Program, programs};
use gyre_indvars::ExitValues;
use gyre_loop_rotate::LoopRotate;
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass};
use proptest::strategy::Strategy;

use harness::{CANONICAL, Property, passes};

const ROTATED: &str = "loop(loop-rotate)";
/// `-O2` without its loop passes.
const CLEANED: &str =
    "mem2reg,instsimplify,simplifycfg,loop-simplify,lcssa,instsimplify,simplifycfg,dce";

macro_rules! properties {
    ($($name:ident: $property:expr, fires $percent:literal%;)*) => {
        $(#[test] fn $name() { $property.check($percent) })*
    };
}

properties! {
    loop_simplify: passes("loop-simplify"), fires 40%;
    lcssa: passes("lcssa"), fires 45%;
    mem2reg: passes("mem2reg").favouring(having(" = alloca ", 1)), fires 50%;
    instsimplify: passes("instsimplify"), fires 70%;
    dce: passes("dce"), fires 40%;
    simplifycfg: passes("simplifycfg"), fires 35%;
    rotate: passes(ROTATED).beyond(CANONICAL), fires 60%;
    rotate_multi: passes(ROTATED).with(multi).favouring(having("\"deopt\"", 2)).beyond(ROTATED).idempotent(), fires 1%;
    rotate_forced: Property::new(forced_rotation).beyond(ROTATED), fires 25%;
    indvars: passes("loop(indvars)").beyond(CANONICAL), fires 60%;
    indvars_forced: passes("loop(loop-rotate,indvars)").with(rewrite_all).beyond(ROTATED), fires 60%;
    loop_deletion: passes("loop(loop-deletion)").beyond(CANONICAL), fires 30%;
    o2: passes("default<O2>").beyond(CLEANED), fires 75%;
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
