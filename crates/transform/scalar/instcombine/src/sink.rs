//! Moves an instruction down to the one block that uses it, so that other paths do not run it.
//!
//! The target is reached by a chain of blocks with one predecessor each, so it never runs more often.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Block, Effects, Function, Inst, Op, Use};
use smallvec::SmallVec;

/// How many blocks an instruction may move down.
const MAX_DISTANCE: usize = 4;
/// How many uses it may have.
const MAX_USES: usize = 4;

/// `blocks` are in reverse postorder. Returns how many instructions moved.
pub(crate) fn sink_all(editor: &mut Editor, blocks: &[Block]) -> usize {
    let mut count = 0;
    for &block in blocks.iter().rev() {
        let function = editor.function();
        let successors = function.successors(block);
        if successors.len() > 1 && successors.iter().any(|&to| function.edges_into(to).len() == 1) {
            count += sink_from(editor, block);
        }
    }
    count
}

/// Goes backward, so that an instruction's operands can follow it.
fn sink_from(editor: &mut Editor, block: Block) -> usize {
    let (mut count, mut is_memory_kept) = (0, true);
    let mut next = editor.function().last_inst(block);
    while let Some(inst) = next {
        let function = editor.function();
        next = function.previous_inst(inst);
        let distance = match function.op(inst) {
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Select => {
                MAX_DISTANCE
            }
            Op::GetElementPtr(_) | Op::ExtractValue(_) | Op::InsertValue(_) => MAX_DISTANCE,
            Op::Load(access) if access.is_simple() && is_memory_kept => 1,
            _ => {
                is_memory_kept =
                    is_memory_kept && !function.effects(inst).intersects(Effects::CLOBBER);
                continue;
            }
        };
        let Some(target) = target(function, inst, distance) else { continue };
        let Some(position) = function.insertion_point(target) else { continue };
        editor.move_inst(inst, position);
        end_stale_records(editor, inst, target);
        count += 1;
    }
    count
}

/// The block of all the uses of `inst`, if it is at most `distance` blocks down.
fn target(function: &Function, inst: Inst, distance: usize) -> Option<Block> {
    let home = function.block_of(inst);
    let mut blocks = function.uses(inst.value()).map(|site| function.use_block(site));
    let target = blocks.next().filter(|&it| it != home)?;
    if blocks.enumerate().any(|(count, it)| it != target || count + 1 == MAX_USES) {
        return None;
    }
    let mut block = target;
    for _ in 0..distance {
        let &[edge] = function.edges_into(block) else { return None };
        block = edge.from;
        if block == home {
            return Some(target);
        }
    }
    None
}

/// A debug record that `inst` no longer comes before cannot name it.
fn end_stale_records(editor: &mut Editor, inst: Inst, target: Block) {
    let function = editor.function();
    let is_stale = |&site: &Use| {
        let record = function.user(site);
        match function.block_of(record) {
            block if block == target => function.precedes(record, inst),
            block => !editor.dominators().dominates(target, block),
        }
    };
    let stale: SmallVec<[Use; 2]> = function.debug_uses(inst.value()).filter(is_stale).collect();
    for site in stale {
        editor.end_debug_use(site);
    }
}
