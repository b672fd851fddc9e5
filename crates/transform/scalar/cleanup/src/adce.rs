//! `adce`: erases the instructions and the branches that no effect depends on.
//!
//! ```text
//!   a:  br c, b, j                      a:  br j
//!   b:  x = y + 1;  br j        =>      j:  ret 0
//!   j:  z = phi [x, b], [0, a]
//!       ret 0
//! ```
//!
//! Everything is presumed dead until an effect needs it. A block's *landing* is the first block with
//! something live that control reaches from it. A branch is live if its ways have different
//! landings, or bring different values to a live phi there. Otherwise any of its ways will do.
//!
//! A block that can go round a cycle is live, so no loop is removed: that is for `loop-deletion`.

use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::entity::SideTable;
use gyre_ir::{Block, Edge, Function, Inst, Op};
use gyre_pass::{Context, FunctionPass, Statistic};

use crate::dce::assumes_nothing;

const NAME: &str = "adce";
static ERASED: Statistic = Statistic { pass: NAME, description: "Instructions erased" };
static FOLDED: Statistic = Statistic { pass: NAME, description: "Branches removed" };

/// After this many rounds, the branches that are still in doubt count as live.
const MOST_ROUNDS: usize = 8;
/// How many phis a round may look at, for each instruction. A branch that needs more counts as live.
const STEPS_EACH: usize = 64;

/// The pass.
pub struct Adce;

impl FunctionPass for Adce {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        editor.remove_unreachable_blocks();
        let liveness = context.buffers::<Liveness>();
        liveness.solve(editor.function());
        let (mut dead, function) = (Vec::new(), editor.function());
        for block in function.blocks() {
            dead.extend(
                function
                    .insts(block)
                    .filter(|&it| !liveness.insts[it] && !function.op(it).is_terminator()),
            );
        }
        let branches = std::mem::take(&mut liveness.doubted);
        if !branches.is_empty() {
            editor.reshape(Scope::Function, |reshape| {
                for &block in &branches {
                    reshape.fold_to(Edge::new(block, 0));
                }
            });
            dead.retain(|&it| editor.function().has_inst(it));
        }
        editor.erase_all(&dead);
        context.count(&ERASED, dead.len());
        context.count(&FOLDED, branches.len());
    }
}

#[derive(Default)]
struct Liveness {
    insts: SideTable<Inst, bool>,
    /// Whether a block has a live instruction.
    blocks: SideTable<Block, bool>,
    pending: Vec<Inst>,
    /// The blocks in postorder.
    order: Vec<Block>,
    /// For a block with nothing live, the edge by which its first way reaches its landing.
    landings: SideTable<Block, Option<Edge>>,
    /// The blocks whose branches nothing has needed so far.
    doubted: Vec<Block>,
}

impl Liveness {
    fn solve(&mut self, function: &Function) {
        self.insts.reset(function.value_capacity());
        self.blocks.reset(function.block_capacity());
        self.landings.reset(function.block_capacity());
        self.find_order(function);
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            if !matches!(function.op(inst), Op::Jump | Op::Branch | Op::Switch)
                && !function.is_removable(inst)
                && !assumes_nothing(function, inst)
            {
                self.mark(function, inst);
            }
        }
        if (0..MOST_ROUNDS).all(|_| self.mark_needed_branches(function)) {
            for block in std::mem::take(&mut self.doubted) {
                self.mark(function, function.terminator(block));
            }
        }
    }

    /// Also marks the end of each block that closes a cycle.
    fn find_order(&mut self, function: &Function) {
        let mut is_finished = SideTable::<Block, Option<bool>>::default();
        is_finished.reset(function.block_capacity());
        let mut path = vec![(function.entry(), function.successors(function.entry()).iter())];
        self.order.clear();
        while let Some((block, successors)) = path.last_mut() {
            let block = *block;
            match successors.next().map(|&next| (next, is_finished[next])) {
                Some((next, None)) => {
                    is_finished[next] = Some(false);
                    path.push((next, function.successors(next).iter()));
                }
                Some((_, Some(false))) => self.mark(function, function.terminator(block)),
                Some(_) => {}
                None => {
                    is_finished[block] = Some(true);
                    self.order.push(block);
                    path.pop();
                }
            }
        }
    }

    /// Marks `inst`, and all that it is computed from.
    fn mark(&mut self, function: &Function, inst: Inst) {
        self.pending.push(inst);
        while let Some(inst) = self.pending.pop() {
            if !std::mem::replace(&mut self.insts[inst], true) {
                self.blocks[function.block_of(inst)] = true;
                let operands =
                    function.operands(inst).iter().filter_map(|&it| function.as_inst(it));
                self.pending.extend(operands.filter(|&it| !self.insts[it]));
            }
        }
    }

    /// One round. Returns whether a branch that it let pass may have become needed since.
    fn mark_needed_branches(&mut self, function: &Function) -> bool {
        self.doubted.clear();
        let mut is_stale = false;
        let mut steps = STEPS_EACH * function.insts_made();
        for index in 0..self.order.len() {
            let block = self.order[index];
            let terminator = function.terminator(block);
            if self.insts[terminator] {
                continue;
            }
            let mut landings = function.edges_from(block).map(|edge| match function.target(edge) {
                next if self.blocks[next] => edge,
                next => self.landings[next].expect("successors come first"),
            });
            let first = landings.next().expect("it is a branch");
            let is_needed =
                landings.any(|other| !self.land_alike(function, first, other, &mut steps));
            self.landings[block] = Some(first);
            if is_needed {
                self.mark(function, terminator);
                is_stale = true;
            } else if function.op(terminator) != Op::Jump {
                self.doubted.push(block);
            }
        }
        is_stale && !self.doubted.is_empty()
    }

    /// Whether two edges bring the same values to the live phis of one block. Each phi takes one of `steps`.
    fn land_alike(&self, function: &Function, a: Edge, b: Edge, steps: &mut usize) -> bool {
        let agrees = |phi| {
            *steps = steps.saturating_sub(1);
            *steps > 0
                && (!self.insts[phi] || function.phi_input(phi, a) == function.phi_input(phi, b))
        };
        function.target(a) == function.target(b)
            && (a == b || function.phis(function.target(a)).all(agrees))
    }
}
