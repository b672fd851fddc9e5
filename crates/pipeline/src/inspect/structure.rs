//! Prints the dominator tree and the loop forest in LLVM's formats.

use std::fmt::{self, Write};

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::SideTable;
use gyre_ir::{Block, Effects, Function, Md, MdKind, MdOperand};
use gyre_ir_text::Names;
use gyre_loopinfo::{Loop, LoopView, irreducible_cycles, reverse_postorder};

/// The function's name without quotes, as LLVM's printers give it.
pub(super) fn bare_name(function: &Function) -> String {
    String::from_utf8_lossy(function.global().name().as_bytes().unwrap_or_default()).into_owned()
}

pub(super) fn print_dominators(editor: &Editor, log: &mut String) -> fmt::Result {
    let (function, tree) = (editor.function(), editor.dominators());
    let (names, order): (_, Vec<Block>) =
        (Names::new(function), tree.preorder(function.entry()).collect());
    let mut sizes = SideTable::<Block, usize>::default();
    for &block in order.iter().rev() {
        sizes[block] = 1 + tree.children(block).map(|child| sizes[child]).sum::<usize>();
    }
    writeln!(log, "DominatorTree for function: {}", bare_name(function))?;
    writeln!(log, "{}{}\nInorder Dominator Tree: ", "=".repeat(29), "-".repeat(32))?;
    let mut levels = SideTable::<Block, usize>::default();
    for (position, &block) in order.iter().enumerate() {
        let level = tree.idom(block).map_or(0, |parent| levels[parent] + 1);
        levels[block] = level;
        let (entered, indent) = (2 * position - level, "  ".repeat(level + 1));
        let left = entered + 2 * sizes[block] - 1;
        writeln!(
            log,
            "{indent}[{}] {} {{{entered},{left}}} [{level}]",
            level + 1,
            names.block(block)
        )?;
    }
    writeln!(log, "Roots: {} ", names.block(function.entry()))
}

/// Each reachable block's position in reverse postorder.
fn ranks(function: &Function) -> SideTable<Block, usize> {
    let mut ranks = SideTable::default();
    for (rank, block) in reverse_postorder(function).into_iter().enumerate() {
        ranks[block] = rank;
    }
    ranks
}

pub(super) fn print_loops(editor: &Editor, log: &mut String) -> fmt::Result {
    let (function, loops) = (editor.function(), editor.loops());
    let (names, ranks) = (Names::new(function), ranks(function));
    let in_order = |parent| {
        let mut children = loops.children(parent).to_vec();
        children.sort_by_key(|&id: &Loop| ranks[loops.header(id)]);
        children
    };
    writeln!(log, "Loop info for function '{}':", bare_name(function))?;
    // LLVM lists outermost loops last to first, and inner ones first to last.
    let mut pending = in_order(None);
    while let Some(id) = pending.pop() {
        let (view, depth) = (editor.view(id), loops.depth(id) as usize);
        let mut blocks: Vec<Block> = view.blocks().collect();
        blocks.sort_by_key(|&block| ranks[block]);
        let listed: Vec<String> =
            blocks.into_iter().map(|block| names.block(block) + &roles(view, block)).collect();
        let (indent, kind) =
            ("    ".repeat(depth - 1), if is_parallel(view) { "Parallel Loop" } else { "Loop" });
        writeln!(log, "{indent}{kind} at depth {depth} containing: {}", listed.join(","))?;
        pending.extend(in_order(Some(id)).into_iter().rev());
    }
    Ok(())
}

fn roles(view: LoopView, block: Block) -> String {
    let is_latch = view.function.successors(block).contains(&view.header());
    let roles = [
        (block == view.header(), "<header>"),
        (is_latch, "<latch>"),
        (view.is_exiting(block), "<exiting>"),
    ];
    roles.into_iter().filter(|role| role.0).map(|role| role.1).collect()
}

/// Whether the loop's metadata vouches for every access in it.
fn is_parallel(view: LoopView) -> bool {
    let (function, Some(own)) = (view.function, view.metadata()) else { return false };
    let nodes =
        |list: &[MdOperand]| list.iter().filter_map(MdOperand::as_node).collect::<Vec<Md>>();
    let members = |md: Md| function.node(md).map(|node| nodes(node.operands())).unwrap_or_default();
    let mut vouchers = view
        .property("llvm.loop.parallel_accesses")
        .map(|it| nodes(it.operands()))
        .unwrap_or_default();
    vouchers.push(own);
    let kinds = [MdKind::AccessGroup, function.module().md_kind(b"llvm.mem.parallel_loop_access")];
    view.insts()
        .filter(|&inst| function.effects(inst).intersects(Effects::READ | Effects::WRITE))
        .all(|inst| {
            let mut marks = kinds.iter().filter_map(|&kind| function.attachment(inst, kind));
            marks.any(|mark| members(mark).iter().chain([&mark]).any(|it| vouchers.contains(it)))
        })
}

pub(super) fn print_irreducible(editor: &Editor, log: &mut String) -> fmt::Result {
    let function = editor.function();
    let (names, ranks) = (Names::new(function), ranks(function));
    writeln!(log, "Irreducible cycles for function '{}':", bare_name(function))?;
    for mut cycle in irreducible_cycles(function, editor.dominators()) {
        cycle.sort_by_key(|&block| ranks[block]);
        let listed: Vec<String> = cycle.into_iter().map(|block| names.block(block)).collect();
        writeln!(log, "Cycle containing: {}", listed.join(","))?;
    }
    Ok(())
}
