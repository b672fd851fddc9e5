//! Versions a loop on a test, and tells each version the outcome.

use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor, Fallback, Scope};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Constant, Edge, Flags, Inst, Int, IntPredicate, Op, Position, Type, Use};
use gyre_loopinfo::Loop;

use super::candidates::Test;
use super::plan::Plan;

pub(super) fn apply(editor: &mut Editor, id: Loop, plan: &Plan) {
    let (Plan::Hoisted(choice) | Plan::Unswitched(choice)) = *plan;
    let (test, view) = (choice.test, editor.view(id));
    let preheader = view.preheader().expect("the loop is canonical");
    let known_edge = |block| Some((block, test.known_edge(view.function, block, choice.copied)?));
    let known_edges: Map<Block, Edge> = view.blocks().filter_map(known_edge).collect();
    let outcome = match test {
        Test::Boolean(condition) => condition,
        Test::Case { subject, case } => {
            let end = Position::Before(editor.function().terminator(preheader));
            editor
                .insert(end, Op::ICmp(IntPredicate::Eq), Flags::empty(), Type::I1, &[subject, case])
                .value()
        }
    };
    let versions =
        editor.version_loop(id, outcome, Fallback::Twin(&|block| known_edges.get(&block).copied()));
    if choice.copied {
        editor.swap_successors(preheader);
    }
    if choice.is_certain {
        let branch = editor.function().terminator(preheader);
        let frozen = editor.function().operands(branch)[0];
        editor.set_operand(branch, 0, outcome);
        editor.erase_if_dead(frozen);
    }
    let loops = [(versions.copy, choice.copied), (Some(id), !choice.copied)];
    for (version, outcome) in loops {
        if let Some(version) = version.filter(|&it| editor.loops().exists(it)) {
            specialize(editor, version, test, outcome);
        }
    }
}

/// Simplifies a loop that runs only if `test` has `outcome`.
fn specialize(editor: &mut Editor, id: Loop, test: Test, outcome: bool) {
    let (function, view) = (editor.function(), editor.view(id));
    let uses = view.insts().flat_map(|inst| {
        (0..function.operands(inst).len()).map(move |index| function.operand_use(inst, index))
    });
    let is_inside = |&site: &Use| {
        function.used_value(site) == test.subject() && view.contains(function.use_block(site))
    };
    let sites: Vec<Use> = uses.filter(is_inside).collect();
    let users: Vec<Inst> = sites.iter().map(|&site| function.user(site)).collect();
    let known = match test {
        Test::Boolean(_) => Some(editor.constant(Constant::int(Int::from_bool(outcome)))),
        Test::Case { case, .. } => outcome.then_some(case),
    };
    if let Some(known) = known {
        for site in sites {
            editor.set_use(site, known);
        }
        simplify_insts(editor, users);
    }
    let blocks: Vec<Block> = editor.view(id).blocks().collect();
    editor.reshape(Scope::Loop(id), |edit| {
        for block in blocks {
            let function = edit.function();
            if let Some(edge) =
                function.constant_edge(block).or_else(|| test.known_edge(function, block, outcome))
            {
                edit.fold_to(edge);
            } else if function.edges_from(block).any(|edge| test.needs_success(function, edge)) {
                edit.remove_cases(block, |function, edge| test.needs_success(function, edge));
            }
        }
    });
}
