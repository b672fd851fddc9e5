//! What may have been written on the way to the present instruction.
//!
//! The steps form a tree, like the dominators. A block with several ways in has one step for all
//! that can run between its dominator and it, which is worked out only if a load has to cross it.

use std::rc::Rc;

use gyre_alias::{Aliases, Location};
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Effects, Function, Inst, Intrinsic, ModRef};
use smallvec::{SmallVec, smallvec};

/// How many writes and joins a load is carried across.
const MOST_WRITES: usize = 48;
/// How many edges are followed back from a join.
const MOST_EDGES: usize = 32;

/// A point on the way down the dominator tree: the step before it, if any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Moment(Option<u32>);

#[derive(Clone, Copy)]
enum Step {
    Write(Inst),
    Join(Block),
}

#[derive(Default)]
pub(crate) struct Writes {
    steps: Vec<(Step, Moment)>,
    now: Moment,
    /// The blocks from the entry to the one before the present, each with the moment of its end.
    above: Vec<(Block, Moment)>,
    present: Option<Block>,
    joins: Map<Block, Option<Rc<[Inst]>>>,
    blocks: Map<Block, SmallVec<[Inst; 4]>>,
}

impl Writes {
    pub(crate) fn now(&self) -> Moment {
        self.now
    }

    pub(crate) fn enter(&mut self, editor: &Editor, block: Block) {
        self.above.extend(self.present.replace(block).map(|left| (left, self.now)));
        let parent = editor.dominators().idom(block);
        while self.above.pop_if(|it| Some(it.0) != parent).is_some() {}
        self.now = self.above.last().map_or(Moment::default(), |it| it.1);
        if editor.function().predecessors(block).any(|source| Some(source) != parent) {
            self.push(Step::Join(block));
        }
    }

    pub(crate) fn add(&mut self, write: Inst) {
        self.push(Step::Write(write));
    }

    fn push(&mut self, step: Step) {
        self.steps.push((step, self.now));
        self.now = Moment(Some(self.steps.len() as u32 - 1));
    }

    /// Whether nothing since an earlier moment can have changed `location`.
    pub(crate) fn spare(
        &mut self,
        editor: &Editor,
        aliases: &mut Aliases,
        location: Location,
        since: Moment,
    ) -> bool {
        let function = editor.function();
        self.since(editor, since).is_some_and(|writes| {
            let renews_scopes =
                |&it: &Inst| function.intrinsic(it) == Some(Intrinsic::NoAliasScopeDecl);
            let location =
                if writes.iter().any(renews_scopes) { location.without_scopes() } else { location };
            writes
                .iter()
                .all(|&it| !aliases.access(function, it, &location).contains(ModRef::WRITE))
        })
    }

    fn since(&mut self, editor: &Editor, since: Moment) -> Option<SmallVec<[Inst; 16]>> {
        let (mut moment, mut writes) = (self.now, SmallVec::new());
        for _ in 0..MOST_WRITES {
            if moment == since || writes.len() > MOST_WRITES {
                break;
            }
            let (step, before) = self.steps[moment.0? as usize];
            match step {
                Step::Write(write) => writes.push(write),
                Step::Join(block) => writes.extend_from_slice(&self.join(editor, block)?),
            }
            moment = before;
        }
        (moment == since).then_some(writes)
    }

    fn join(&mut self, editor: &Editor, block: Block) -> Option<Rc<[Inst]>> {
        if !self.joins.contains_key(&block) {
            let writes = blocks_before(editor, block)
                .and_then(|blocks| self.in_blocks(editor.function(), &blocks));
            self.joins.insert(block, writes);
        }
        self.joins[&block].clone()
    }

    fn in_blocks(&mut self, function: &Function, blocks: &[Block]) -> Option<Rc<[Inst]>> {
        let mut all = Vec::new();
        for &block in blocks {
            let writes =
                function.insts(block).filter(|&it| function.effects(it).contains(Effects::WRITE));
            all.extend_from_slice(
                self.blocks.entry(block).or_insert_with(|| writes.take(MOST_WRITES + 1).collect()),
            );
        }
        (all.len() <= MOST_WRITES).then(|| all.into())
    }
}

/// The blocks that can run after the dominator of `join` and before it, unless they are many.
fn blocks_before(editor: &Editor, join: Block) -> Option<Vec<Block>> {
    let (function, top) = (editor.function(), editor.dominators().idom(join));
    let (mut blocks, mut budget) = (Vec::new(), MOST_EDGES);
    let mut pending: SmallVec<[Block; 8]> = smallvec![join];
    while let Some(block) = pending.pop() {
        budget = budget.checked_sub(function.edges_into(block).len())?;
        for source in function.predecessors(block) {
            if Some(source) != top && !blocks.contains(&source) {
                blocks.push(source);
                pending.push(source);
            }
        }
    }
    Some(blocks)
}
