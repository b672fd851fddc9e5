//! What may have been written on the way to the present instruction.
//!
//! The steps form a tree, like the dominators. A block with several ways in has one step for all
//! that can run between its dominator and it, which is worked out only if a load has to cross it.

use std::ops::Range;
use std::slice;

use gyre_alias::Location;
use gyre_edit::{Edit, Editor};
use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{Block, Effects, Inst, Intrinsic};
use smallvec::SmallVec;

use crate::mod_refs::ModRefCache;

/// How many writes and joins a load is carried across.
const MOST_WRITES: usize = 48;
/// How many edges are followed back from a join.
const MOST_EDGES: usize = 32;

/// A point on the way down the dominator tree: the step before it, if any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Moment(Option<StepId>);

gyre_ir::entity! {
    struct StepId;
}

enum Step {
    Write(Inst),
    /// A join that no load has had to cross yet.
    Join(Block),
    /// A join with these of [`Writes::joined`] before it.
    Crossed(Range<u32>),
    /// A join with too much before it.
    Barrier,
}

/// Where the writes of a block are.
#[derive(Clone, Default)]
enum Found {
    #[default]
    NotYet,
    /// In [`Writes::ahead`].
    Ahead(Range<u32>),
    /// In [`Writes::passed`]: the walk has left the block.
    Passed(Range<u32>),
}

#[derive(Default)]
pub(crate) struct Writes {
    steps: Vec<(Step, Moment)>,
    now: Moment,
    /// The blocks from the entry to the one before the present, each with the moment of its end.
    above: Vec<(Block, Moment)>,
    /// The present block, and where its writes start in `passed`.
    present: Option<(Block, u32)>,
    blocks: SideTable<Block, Found>,
    /// The writes that the walk has come by, in order.
    passed: Vec<Inst>,
    /// Those of blocks that a join needed before the walk had left them.
    ahead: Vec<Inst>,
    joined: Vec<Inst>,
    mod_refs: ModRefCache,
}

impl Writes {
    /// Starts on another function.
    pub(crate) fn reset(&mut self) {
        (self.now, self.present) = (Moment::default(), None);
        self.steps.clear();
        self.above.clear();
        self.passed.clear();
        self.ahead.clear();
        self.joined.clear();
        self.mod_refs.reset();
    }

    #[inline]
    pub(crate) fn now(&self) -> Moment {
        self.now
    }

    #[inline]
    pub(crate) fn enter(&mut self, editor: &Editor, block: Block) {
        let end = self.passed.len() as u32;
        let Some((left, start)) = self.present.replace((block, end)) else { return };
        if self.above.is_empty() {
            self.blocks.reset(editor.function().block_capacity());
            self.above.reserve(editor.function().block_capacity());
        }
        self.above.push((left, self.now));
        self.blocks[left] = Found::Passed(start..end);
        let parent = editor.dominators().idom(block);
        while self.above.pop_if(|it| Some(it.0) != parent).is_some() {}
        self.now = self.above.last().map_or(Moment::default(), |it| it.1);
        if editor.function().predecessors(block).any(|source| Some(source) != parent) {
            self.push(Step::Join(block));
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, write: Inst) {
        self.push(Step::Write(write));
        self.passed.push(write);
    }

    #[inline]
    fn push(&mut self, step: Step) {
        self.steps.push((step, self.now));
        self.now = Moment(Some(StepId::from_index(self.steps.len() - 1)));
    }

    /// Whether nothing since an earlier moment can have changed `location`.
    pub(crate) fn spare(&mut self, editor: &Editor, location: &Location, since: Moment) -> bool {
        let function = editor.function();
        let renews_scopes =
            |&it: &Inst| function.intrinsic(it) == Some(Intrinsic::NoAliasScopeDecl);
        let (mut moment, mut crossed) = (self.now, 0);
        for _ in 0..MOST_WRITES {
            let Some(id) = moment.0.filter(|_| moment != since && crossed <= MOST_WRITES) else {
                break;
            };
            if let Step::Join(block) = self.steps[id.index()].0 {
                self.steps[id.index()].0 =
                    self.list_before(editor, block).map_or(Step::Barrier, Step::Crossed);
            }
            let (step, before) = &self.steps[id.index()];
            let writes = match step {
                Step::Write(write) => slice::from_ref(write),
                Step::Crossed(range) => &self.joined[wide(range)],
                _ => return false,
            };
            if location.has_scopes() && writes.iter().any(renews_scopes) {
                return self.spare(editor, &location.without_scopes(), since);
            }
            for &write in writes {
                let is_passed = || {
                    matches!(step, Step::Write(_))
                        || matches!(self.blocks[function.block_of(write)], Found::Passed(_))
                };
                if self.mod_refs.may_write(editor, write, is_passed, location) {
                    return false;
                }
            }
            (moment, crossed) = (*before, crossed + writes.len());
        }
        moment == since
    }

    /// Lists the writes that can run after the dominator of `join` and before it, if they are few.
    #[inline(never)]
    fn list_before(&mut self, editor: &Editor, join: Block) -> Option<Range<u32>> {
        let (function, start) = (editor.function(), self.joined.len());
        for &block in &blocks_before(editor, join)? {
            if matches!(self.blocks[block], Found::NotYet) {
                let first = self.ahead.len() as u32;
                let is_write = |&it: &Inst| function.effects(it).intersects(Effects::CLOBBER);
                for write in
                    function.insts_and_records(block).filter(is_write).take(MOST_WRITES + 1)
                {
                    self.ahead.push(write);
                }
                self.blocks[block] = Found::Ahead(first..self.ahead.len() as u32);
            }
            let writes = match &self.blocks[block] {
                Found::Ahead(range) => &self.ahead[wide(range)],
                Found::Passed(range) => &self.passed[wide(range)],
                Found::NotYet => unreachable!("they were just found"),
            };
            if self.joined.len() - start + writes.len() > MOST_WRITES {
                return None;
            }
            self.joined.extend_from_slice(writes);
        }
        Some(start as u32..self.joined.len() as u32)
    }
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The blocks that can run after the dominator of `join` and before it, unless they are many.
fn blocks_before(editor: &Editor, join: Block) -> Option<SmallVec<[Block; MOST_EDGES]>> {
    let (function, top) = (editor.function(), editor.dominators().idom(join));
    let (mut blocks, mut budget) = (SmallVec::new(), MOST_EDGES);
    let (mut next, mut expanded) = (Some(join), 0);
    while let Some(block) = next {
        budget = budget.checked_sub(function.edges_into(block).len())?;
        for source in function.predecessors(block) {
            if Some(source) != top && blocks.iter().all(|&it| it != source) {
                blocks.push(source);
            }
        }
        next = blocks.get(expanded).copied();
        expanded += 1;
    }
    Some(blocks)
}
