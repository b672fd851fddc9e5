//! Hoists the lengths and addresses of rows that the loop's stores might change, under a test that
//! they do not.
//!
//! In `rows[y][x] = 0`, over a `Vec<Vec<u8>>`, nothing says that a row is not where its own length
//! is kept. So the length is loaded before the loop, checks are decided with it, and a last test
//! shows that no store reaches it. By induction on the iterations, it then never changes.

use gyre_alias::Location;
use gyre_edit::{Condition, Edit, Editor, RuntimeTest, Span};
use gyre_ir::{Effects, Flags, Function, Inst, MdKind, Op, Position, Value};
use gyre_loopinfo::{Loop, LoopView};
use gyre_scev::Node;

use crate::check::Check;
use crate::lift::Iterations;

/// How many instructions may lie between an invariant and a value that is computed from it.
const DEEPEST: u32 = 8;
const MOST_STORES: usize = 4;
const BUDGET: u32 = 400;

/// Whether `value` would be invariant if the loop's stores changed nothing that it is loaded from.
fn is_loaded_invariant(view: LoopView, value: Value, depth: u32) -> bool {
    let function = view.function;
    view.is_invariant(value)
        || function.as_inst(value).is_some_and(|inst| {
            depth > 0
                && (is_simple_load(function, inst) || function.effects(inst).is_empty())
                && function.operands(inst).len() <= 3
                && function
                    .operands(inst)
                    .iter()
                    .all(|&it| is_loaded_invariant(view, it, depth - 1))
        })
}

fn is_simple_load(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Load(access) if access.is_simple())
}

/// The operands of the comparisons that a check makes.
fn compared_values<'f>(function: &'f Function, check: Check) -> impl Iterator<Item = Value> + 'f {
    let parts = check.parts(function).into_iter();
    parts.filter_map(|it| function.as_op(it.condition)).flat_map(|it| it.1).copied()
}

/// Whether a check compares with something that the loop loads again from one place.
pub(crate) fn reads_length(view: LoopView, check: Check) -> bool {
    compared_values(view.function, check)
        .any(|it| !view.is_invariant(it) && is_loaded_invariant(view, it, DEEPEST))
}

/// The loads that have left an innermost loop on trust.
pub(crate) struct Rows {
    id: Loop,
    stores: Vec<Inst>,
    hoisted: Vec<Read>,
}

/// The bytes that a hoisted load has read. The load itself may go with the check that used it.
struct Read {
    /// An unused `freeze` of the address, which keeps that from being erased with the load.
    keeper: Inst,
    size: Option<u32>,
}

impl Read {
    fn address(&self, function: &Function) -> Value {
        function.operands(self.keeper)[0]
    }
}

fn access_size(function: &Function, access: Inst) -> Option<u32> {
    u32::try_from(Location::of(function, access)?.size?).ok()
}

impl Rows {
    /// `None` unless each store of the loop will move by a fixed step once such loads are out.
    pub(crate) fn of(editor: &mut Editor, id: Loop) -> Option<Self> {
        let mut scev = editor.scev();
        let (function, view, mut stores) = (scev.function, scev.view(id), Vec::new());
        for inst in view.insts() {
            match function.op(inst) {
                Op::Store(access) if access.is_simple() && stores.len() < MOST_STORES => {
                    stores.push(inst)
                }
                _ if function.is_hint(inst) => {}
                _ if function.effects(inst).intersects(Effects::CLOBBER | Effects::INTERRUPT) => {
                    return None;
                }
                _ => {}
            }
        }
        let is_irregular = &mut |node: &Node| match *node {
            Node::Unknown(value) => !is_loaded_invariant(view, value, DEEPEST),
            _ => false,
        };
        for &store in &stores {
            let address = scev.expr(function.operands(store)[1])?;
            if scev.any_node(address, is_irregular) {
                return None;
            }
        }
        // A check of anything else would stay, and keep the loads after it from leaving.
        for check in Check::all_in(view, false) {
            for operand in compared_values(function, check) {
                if scev.expr(operand).is_none_or(|it| scev.any_node(it, is_irregular)) {
                    return None;
                }
            }
        }
        let latch = view.latch()?;
        let are_passed = view.blocks().all(|block| {
            scev.dominators.dominates(block, latch)
                || !function.insts(block).any(|it| {
                    is_simple_load(function, it) && is_loaded_invariant(view, it.value(), DEEPEST)
                })
        });
        let leaves_at_latch =
            view.exiting_blocks().all(|it| it == latch || Check::ending(view, it).is_some());
        Iterations::reaching(&mut scev, id, latch)?;
        (are_passed && leaves_at_latch && !stores.is_empty()).then(|| Self {
            id,
            stores,
            hoisted: Vec::new(),
        })
    }

    /// The first load from an invariant address that the first iteration is sure to run, with the
    /// stores that may run before it.
    pub(crate) fn next_load(&self, editor: &Editor) -> Option<(Inst, Vec<Inst>)> {
        let (function, view, mut stores) = (editor.function(), editor.view(self.id), Vec::new());
        let latch = view.latch()?;
        for block in view.ordered_blocks() {
            let is_passed = editor.dominators().dominates(block, latch);
            for inst in function.insts(block) {
                if is_passed
                    && is_simple_load(function, inst)
                    && view.is_invariant(function.operands(inst)[0])
                {
                    return Some((inst, stores));
                }
                stores.extend(self.stores.contains(&inst).then_some(inst));
            }
            if view.is_exiting(block) || editor.loops().may_be_irreducible() {
                return None;
            }
        }
        None
    }

    /// Moves a load to the preheader, and with it what is computed from it and cannot trap.
    pub(crate) fn hoist(&mut self, editor: &mut Editor, load: Inst, earlier_stores: &[Inst]) {
        let view = editor.view(self.id);
        let (blocks, preheader) =
            (view.ordered_blocks(), view.preheader().expect("the loop is canonical"));
        let end = Position::Before(editor.function().terminator(preheader));
        // What it promises of its value may hold only after those stores.
        editor.retain_attachments(load, |kind| {
            earlier_stores.is_empty()
                && matches!(kind, MdKind::Range | MdKind::NoUndef | MdKind::NonNull)
        });
        editor.move_inst(load, end);
        let function = editor.function();
        let (address, size) = (function.operands(load)[0], access_size(function, load));
        let keeper =
            editor.insert(end, Op::Freeze, Flags::empty(), function.ty(address), &[address]);
        self.hoisted.push(Read { keeper, size });
        for inst in Vec::from_iter(blocks.iter().flat_map(|&block| editor.function().insts(block)))
        {
            let (function, view) = (editor.function(), editor.view(self.id));
            if function.effects(inst).is_empty()
                && function.operands(inst).iter().all(|&it| view.is_invariant(it))
            {
                editor.speculate(inst, end);
            }
        }
    }

    /// Lets go of the addresses of the hoisted loads, once no more tests are needed.
    pub(crate) fn release(self, editor: &mut Editor) {
        for read in self.hoisted {
            editor.erase_if_dead(read.keeper.value());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.hoisted.is_empty()
    }

    /// The stores that the loop still has.
    pub(crate) fn stores(&self, editor: &Editor) -> Vec<Inst> {
        let is_store = |&it: &Inst| matches!(editor.function().op(it), Op::Store(_));
        editor.view(self.id).insts().filter(is_store).collect()
    }

    /// The test that none of `stores` changes what has been hoisted.
    pub(crate) fn test(&self, editor: &mut Editor, stores: &[Inst]) -> Option<RuntimeTest> {
        let (mut scev, mut conditions) = (editor.scev(), Vec::new());
        let function = scev.function;
        let mut read: Vec<Span> = Vec::new();
        for hoisted in &self.hoisted {
            let start = scev.expr(hoisted.address(function))?;
            let end = scev.offset(start, hoisted.size?.into());
            match read.iter_mut().find(|it| it.start == end || it.end == start) {
                Some(span) if span.start == end => span.start = start,
                Some(span) => span.end = end,
                None => read.push(Span { start, end }),
            }
        }
        for &store in stores {
            let address = scev.expr(function.operands(store)[1])?;
            let is_comparable = |it: &Read| {
                function.ty(it.address(function)) == function.ty(function.operands(store)[1])
            };
            if !self.hoisted.iter().all(is_comparable) {
                return None;
            }
            let iterations = Iterations::reaching(&mut scev, self.id, function.block_of(store))?;
            let (written, bounds) =
                iterations.span(&mut scev, address, access_size(function, store)?)?;
            conditions.extend(bounds.iter().map(|it| it.condition()));
            conditions.extend(read.iter().map(|&read| Condition::NoOverlap(written, read)));
        }
        RuntimeTest::plan(&mut scev, self.id, &conditions, BUDGET).ok()
    }
}
