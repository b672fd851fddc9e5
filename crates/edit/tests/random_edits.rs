//! After any edit to any graph, the analyses equal fresh ones and the loop form holds.

use gyre_domtree::DomTree;
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, LoopForm, Scope};
use gyre_ir::*;
use gyre_loopinfo::{Loop, irreducible_cycles};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// For each block, its successors: mostly the next few blocks, or a short way back.
fn graphs() -> impl Strategy<Value = Vec<Vec<i32>>> {
    let hop = prop_oneof![6 => 1..3, 3 => -3..1, 1 => -12..12];
    let count = prop_oneof![1 => 0..1usize, 24 => 1..3usize, 3 => 3..5usize];
    prop::collection::vec(
        count.prop_flat_map(move |n| prop::collection::vec(hop.clone(), n)),
        2..24,
    )
}

#[derive(Clone, Copy, Debug)]
enum Change {
    FoldBranches,
    Peel,
    PeelKnowing,
    Version,
    SplitBlock,
    Merge,
    UseLater,
    /// Breaks SSA, so it is only for graphs without values.
    Redirect,
}

type Step = (Change, [Index; 4]);

fn steps(changes: &'static [Change]) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((prop::sample::select(changes), any::<[Index; 4]>()), 1..10)
}

fn module() -> (Module, GlobalId) {
    let mut module = Module::default();
    let ty = module.types().function(Type::VOID, &[Type::I1, Type::I32]);
    let id =
        module.add_global(Global::new("f".into(), ty, GlobalKind::Function(Signature::default())));
    (module, id.unwrap())
}

fn build<'m>(module: &'m Module, id: GlobalId, graph: &[Vec<i32>]) -> Editor<'m> {
    let mut function = Function::new(module, id);
    let [flag, number] = function.arguments().collect::<Vec<_>>()[..] else { unreachable!() };
    let mut b = Builder::new(&mut function);
    let entry = b.create_block();
    let blocks: Vec<Block> = (0..=graph.len()).map(|_| b.create_block()).collect();
    b.start_block(entry);
    b.jump(blocks[0]);
    for (position, hops) in graph.iter().chain([&Vec::new()]).enumerate() {
        let target =
            |hop: &i32| blocks[(position as i32 + hop).clamp(0, graph.len() as i32) as usize];
        let targets: Vec<Block> = hops.iter().map(target).collect();
        b.start_block(blocks[position]);
        let cases: Vec<Value> = (1..targets.len()).map(|case| b.int(32, case as i64)).collect();
        match targets[..] {
            [] => b.ret(None),
            [only] => b.jump(only),
            [yes, no] => b.branch(flag, yes, no),
            _ => b.terminate(Op::Switch, Type::VOID, &[&[number], &cases[..]].concat(), &targets),
        };
    }
    b.finish().unwrap();
    Editor::new(function)
}

/// Some `i32` that is available at the end of `block`.
fn available(editor: &Editor, block: Block, choice: Index) -> Value {
    let function = editor.function();
    let insts = editor.dominators().ancestors(block).flat_map(|above| function.insts(above));
    let values = insts.map(Inst::value).chain(function.arguments());
    *choice.get(&values.filter(|&value| function.ty(value) == Type::I32).collect::<Vec<_>>())
}

fn add_use(editor: &mut Editor, block: Block, choices: [Index; 2]) {
    let operands = choices.map(|choice| available(editor, block, choice));
    let at = Position::Before(editor.function().terminator(block));
    editor.insert(at, Op::Binary(BinaryOp::Add), Flags::empty(), Type::I32, &operands);
}

fn add_values(editor: &mut Editor, choices: &[[Index; 2]]) {
    let blocks: Vec<Block> = editor.dominators().preorder(editor.function().entry()).collect();
    for (&block, &choices) in blocks.iter().zip(choices.iter().cycle()) {
        add_use(editor, block, choices);
    }
    for (&block, choices) in blocks[1..].iter().zip(choices.iter().cycle()) {
        let sources = editor.function().predecessors(block);
        let inputs: Vec<Value> =
            sources.map(|source| available(editor, source, choices[1])).collect();
        let mut inputs = inputs.into_iter();
        let phi = editor.insert_phi(block, Type::I32, |_| inputs.next().unwrap());
        editor.set_operand(editor.function().first_non_phi(block), 0, phi.value());
    }
}

fn pick<T: Copy>(items: impl Iterator<Item = T>, choice: Index) -> Option<T> {
    let items: Vec<T> = items.collect();
    (!items.is_empty()).then(|| *choice.get(&items))
}

fn apply(editor: &mut Editor, (change, choices): Step) -> Option<()> {
    let (function, [a, b, c, d]) = (editor.function(), choices);
    let block = pick(function.blocks().filter(|&it| editor.dominators().is_reachable(it)), a)?;
    let home = editor.loops().loop_of(block);
    let scope = home.map_or(Scope::Function, Scope::Loop);
    match change {
        Change::FoldBranches => {
            let other =
                home.and_then(|id| pick(editor.loops().blocks(id), c)).filter(|&it| it != block);
            let edges = [
                pick(function.edges_from(block), b),
                other.and_then(|it| pick(function.edges_from(it), d)),
            ];
            editor.reshape(scope, |it| {
                edges.into_iter().flatten().for_each(|edge| _ = it.fold_to(edge))
            });
        }
        Change::Peel => copy_loop(editor, home?, true, None)?,
        Change::PeelKnowing => copy_loop(editor, home?, true, pick(function.edges_from(block), b))?,
        Change::Version => copy_loop(editor, home?, false, None)?,
        Change::SplitBlock => {
            _ = editor.reshape(scope, |it| it.split_block(it.function().first_non_phi(block), ""))
        }
        Change::Merge => _ = editor.reshape(scope, |it| it.merge_into_predecessor(block)),
        Change::UseLater => add_use(editor, block, [b, c]),
        Change::Redirect => {
            let edge = pick(function.edges_from(block), b)?;
            let nearby = function
                .blocks()
                .skip(1)
                .filter(|&it| d.index(2) == 0 || editor.loops().loop_of(it) == home);
            let to = pick(nearby.filter(|&it| it != function.target(edge)), c)?;
            editor.reshape(scope, |it| it.redirect(edge, to, |_, _| unreachable!()));
        }
    }
    Some(())
}

/// Peels an iteration, or makes a second loop that the preheader may choose instead.
fn copy_loop(editor: &mut Editor, id: Loop, peels: bool, known: Option<Edge>) -> Option<()> {
    let view = editor.view(id);
    let entering =
        view.preheader_edge().filter(|_| editor.form().is_lcssa() && view.blocks().count() < 60)?;
    let (blocks, header) = (view.ordered_blocks(), view.header());
    editor.reshape(Scope::Loop(id), |reshape| {
        let copies = reshape.copy_blocks(CopyPlan {
            blocks: &blocks,
            entry: if peels { CopyEntry::Along(entering) } else { CopyEntry::Loop },
            known_edge: &|block| known.filter(|edge| edge.from == block),
            suffix: "",
            before: Some(header),
        });
        if !peels {
            let function = reshape.function();
            let mut starts = function
                .phis(header)
                .map(|phi| function.phi_input(phi, entering))
                .collect::<Vec<_>>()
                .into_iter();
            let flag = function.arguments().next().unwrap();
            let mut again = starts.clone();
            reshape.terminate(entering.from, Op::Branch, &[flag]);
            reshape.add_edge(entering.from, header, |_, _| starts.next().unwrap());
            reshape.add_edge(entering.from, header, |_, _| again.next().unwrap());
        }
        reshape.enter_copy(entering, &copies);
        reshape.sweep(copies);
    });
    Some(())
}

fn check(editor: &Editor) {
    let (function, dominators) = (editor.function(), editor.dominators());
    dominators.check(function).unwrap();
    editor.loops().check(function).unwrap();
    let fresh = DomTree::new(function);
    for block in function.blocks() {
        for other in function.blocks().step_by(3) {
            assert_eq!(dominators.dominates(block, other), fresh.dominates(block, other));
        }
        for inst in function.insts(block) {
            assert!(
                !function.is_phi(inst)
                    || function.operands(inst).len() == function.edges_into(block).len()
            );
            assert!(function.next_inst(inst).is_none_or(|next| function.precedes(inst, next)));
            let mut uses =
                (0..function.operands(inst).len()).map(|index| function.operand_use(inst, index));
            assert!(uses.all(|site| fresh.dominates_use(function, site)), "{inst:?} in {block:?}");
        }
    }
    if editor.form().is_lcssa() {
        editor.check_lcssa().unwrap();
    }
    for id in editor.loops().iter() {
        let view = editor.view(id);
        assert!(!editor.form().is_simplified() || view.is_simplified(), "{id:?}");
        let is_member = |block| {
            fresh.is_reachable(block)
                && fresh.dominates(view.header(), block)
                && reaches(function, &fresh, block, view.header())
        };
        assert!(function.blocks().all(|block| view.contains(block) == is_member(block)));
    }
    assert!(editor.loops().may_be_irreducible() || irreducible_cycles(function, &fresh).is_empty());
}

/// The definition of a natural loop: whether `header` can be reached without leaving its dominion.
fn reaches(function: &Function, dominators: &DomTree, from: Block, header: Block) -> bool {
    let (mut pending, mut seen) = (vec![from], Vec::new());
    while let Some(block) = pending.pop() {
        if dominators.dominates(header, block) && !seen.contains(&block) {
            seen.push(block);
            pending.extend(function.successors(block));
        }
    }
    seen.iter().any(|&block| function.successors(block).contains(&header))
}

fn run(graph: &[Vec<i32>], values: &[[Index; 2]], form: LoopForm, steps: Vec<Step>) {
    let (module, id) = module();
    let mut editor = build(&module, id, graph);
    add_values(&mut editor, values);
    check(&editor);
    editor.keep(form);
    check(&editor);
    for step in steps {
        apply(&mut editor, step);
        check(&editor);
    }
}

fn forms() -> impl Strategy<Value = LoopForm> {
    use LoopForm::*;
    prop::sample::select(&[Any, Simplified, Lcssa, Canonical, Canonical, Canonical])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_to_bare_graphs(graph in graphs(), form in forms(), steps in steps(&[Change::Redirect, Change::Redirect, Change::FoldBranches, Change::Peel, Change::Version, Change::Merge])) {
        run(&graph, &[], form, steps);
    }

    #[test]
    fn edits_to_graphs_with_values(
        graph in graphs(),
        values in prop::collection::vec(any::<[Index; 2]>(), 1..12),
        form in forms(),
        steps in steps(&[Change::FoldBranches, Change::Peel, Change::PeelKnowing, Change::Version, Change::SplitBlock, Change::Merge, Change::UseLater]),
    ) {
        run(&graph, &values, form, steps);
    }
}
