//! Takes pictures of a loop: its blocks as text, and their graph.
//!
//! A picture has a bounded size. Its cost does not grow with a block that thousands of loops share,
//! such as the `switch` before them, their common exit, or the block that they were unrolled into.

use std::iter::successors;
use std::ops::Range;

use gyre_ir::entity::Entity;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Function, Inst, Value};
use gyre_ir_text::Names;
use gyre_loopinfo::{Loop, LoopForest};
use serde::Serialize;

#[cfg(feature = "html")]
use crate::html::Drawing;

/// The most blocks of a picture, without those that lead in and out.
const MOST_BLOCKS: usize = 40;
/// The most blocks that lead in or out.
const MOST_NEIGHBOURS: usize = 10;
const MOST_EDGES: usize = 100;
const MOST_LINES_IN_BLOCK: usize = 200;
/// The most instructions that are traced from the first picture to the last.
const MOST_TRACED: usize = 4000;
const LONGEST_LINE: usize = 300;
/// An instruction with more operands and targets than this is printed once for all pictures.
const WIDE: usize = 64;

/// A loop before and after the pipeline.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BeforeAndAfter {
    before: Picture,
    after: Picture,
}

/// A loop as it came.
#[derive(Default)]
pub(crate) struct Snapshot {
    picture: Picture,
    insts: Vec<Inst>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Picture {
    blocks: Vec<Shown>,
    /// Whether blocks or edges were left out.
    is_cut: bool,
    #[cfg(feature = "html")]
    drawing: Drawing,
}

/// An edge between the blocks at two positions. Back edges sort last, so they are the ones to point up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub(crate) is_back: bool,
    pub(crate) from: usize,
    pub(crate) to: usize,
}

#[derive(Clone, Debug, Serialize)]
struct Shown {
    name: String,
    roles: Vec<Role>,
    text: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    Header,
    Latch,
    /// It has an edge that leaves the loop.
    Exiting,
    /// Such an edge leads to it.
    Exit,
    /// It is in none of the loops of the picture.
    Outside,
}

/// Takes pictures of one state of a function.
pub(crate) struct Camera<'a> {
    function: &'a Function<'a>,
    forest: &'a LoopForest,
    names: &'a Names,
    /// Where each block is printed.
    order: Map<Block, usize>,
    edges: Set<(Block, Block)>,
    /// The text of each [`WIDE`] instruction.
    wide_lines: Map<Inst, String>,
}

/// Some blocks, each once and up to a limit.
struct ShownBlocks {
    blocks: Vec<Block>,
    limit: usize,
    is_cut: bool,
}

impl ShownBlocks {
    fn add(&mut self, block: Block) {
        match self.blocks.contains(&block) {
            false if self.blocks.len() < self.limit => self.blocks.push(block),
            false => self.is_cut = true,
            true => {}
        }
    }
}

impl<'a> Camera<'a> {
    pub(crate) fn new(
        function: &'a Function<'a>,
        forest: &'a LoopForest,
        names: &'a Names,
    ) -> Self {
        let (mut edges, mut wide_lines) = (Set::default(), Map::default());
        for block in function.blocks() {
            let (targets, last) = (function.successors(block), function.terminator(block));
            edges.extend(targets.iter().map(|&target| (block, target)));
            let is_wide = |&inst: &Inst| {
                function.operands(inst).len() > WIDE || inst == last && targets.len() > WIDE
            };
            let wide = function.insts(block).filter(is_wide);
            wide_lines.extend(wide.map(|inst| (inst, shortened(names.inst(function, inst)))));
        }
        let order = function.blocks().zip(0..).collect();
        Self { function, forest, names, order, edges, wide_lines }
    }

    pub(crate) fn of_loop(&self, id: Loop) -> Snapshot {
        let insts = self.forest.view(self.function, id).insts().take(MOST_TRACED).collect();
        Snapshot { picture: self.picture(&[id], &[]), insts }
    }

    /// Sets `before` beside what is left of it: its `loops`, and whatever holds one of its
    /// instructions or a value that was `made` from them.
    pub(crate) fn compare(
        &self,
        before: Snapshot,
        loops: &[Loop],
        made: &[Range<usize>],
    ) -> BeforeAndAfter {
        let made = made.iter().cloned().flatten().take(MOST_TRACED).map(Value::from_index);
        let traced = before.insts.iter().map(|inst| inst.value()).chain(made);
        let traced = traced.filter_map(|value| self.function.as_inst(value));
        let traced: Vec<Inst> = traced.filter(|&inst| self.function.has_inst(inst)).collect();
        BeforeAndAfter {
            before: before.picture,
            after: self.picture(&loops[..loops.len().min(MOST_BLOCKS)], &traced),
        }
    }

    fn picture(&self, loops: &[Loop], traced: &[Inst]) -> Picture {
        let function = self.function;
        let mut selection = self.select(loops, traced);
        let whole: Set<Block> = selection
            .blocks
            .iter()
            .copied()
            .filter(|&it| self.owner(loops, it).is_some())
            .collect();
        self.add_neighbours(loops, &mut selection);
        let ShownBlocks { mut blocks, is_cut, .. } = selection;
        blocks.sort_by_key(|block| self.order[block]);
        let mut links = self.links(loops, &blocks);
        let is_cut = is_cut || links.len() > MOST_EDGES;
        links.truncate(MOST_EDGES);
        let show = |&block: &Block| Shown {
            name: shortened(self.names.block(block)),
            roles: self.roles(loops, &blocks, block),
            text: match whole.contains(&block) {
                true => self.text(block, function.insts(block)),
                false => self.text(block, self.in_order(block, traced).into_iter()),
            },
        };
        let blocks: Vec<Shown> = blocks.iter().map(show).collect();
        #[cfg(feature = "html")]
        let drawing = Drawing::new(blocks.iter().map(|block| block.name.as_str()), &links);
        Picture {
            blocks,
            is_cut,
            #[cfg(feature = "html")]
            drawing,
        }
    }

    /// Headers and latches first, so that they are never left out, then the blocks nearest to them.
    fn select(&self, loops: &[Loop], traced: &[Inst]) -> ShownBlocks {
        let mut selection = ShownBlocks { blocks: Vec::new(), limit: MOST_BLOCKS, is_cut: false };
        for &id in loops {
            let view = self.forest.view(self.function, id);
            selection.add(view.header());
            for edge in view.back_edges().take(2) {
                selection.add(edge.from);
            }
        }
        let mut next = 0;
        while let Some(&block) = selection.blocks.get(next) {
            for &target in self.function.successors(block) {
                if self.owner(loops, target).is_some() {
                    selection.add(target);
                }
            }
            next += 1;
        }
        for &inst in traced {
            selection.add(self.function.block_of(inst));
        }
        selection
    }

    fn add_neighbours(&self, loops: &[Loop], selection: &mut ShownBlocks) {
        let inside = selection.blocks.clone();
        selection.limit = inside.len() + MOST_NEIGHBOURS;
        let entering =
            loops.iter().flat_map(|&id| self.forest.view(self.function, id).entering_edges());
        for edge in entering {
            selection.add(edge.from);
        }
        let targets = inside.iter().flat_map(|&block| {
            let most = self.owner(loops, block).map_or(MOST_EDGES, |_| usize::MAX);
            self.function.successors(block).iter().take(most)
        });
        for &target in targets {
            if self.owner(loops, target).is_none() {
                selection.add(target);
            }
        }
    }

    fn owner(&self, loops: &[Loop], block: Block) -> Option<Loop> {
        loops.iter().copied().find(|&id| self.forest.contains(id, block))
    }

    fn links(&self, loops: &[Loop], blocks: &[Block]) -> Vec<Link> {
        let mut links = Vec::new();
        for (from, &source) in blocks.iter().enumerate() {
            let targets = blocks.iter().enumerate();
            for (to, &target) in targets.filter(|it| self.edges.contains(&(source, *it.1))) {
                let is_back = self.forest.is_back_edge(source, target);
                // The back edge of a loop around the picture would only mislead.
                if !is_back || self.owner(loops, target).is_some() {
                    links.push(Link { is_back, from, to });
                }
            }
        }
        links.sort_unstable();
        links
    }

    /// The roles of one of the `blocks` of a picture.
    fn roles(&self, loops: &[Loop], blocks: &[Block], block: Block) -> Vec<Role> {
        let Some(id) = self.owner(loops, block) else {
            let mut sources = blocks.iter().filter(|&&it| self.edges.contains(&(it, block)));
            let is_exit = sources.any(|&it| self.owner(loops, it).is_some());
            return vec![if is_exit { Role::Exit } else { Role::Outside }];
        };
        let view = self.forest.view(self.function, id);
        let roles = [
            (Role::Header, block == view.header()),
            (Role::Latch, self.function.successors(block).contains(&view.header())),
            (Role::Exiting, view.is_exiting(block)),
        ];
        roles.into_iter().filter(|role| role.1).map(|role| role.0).collect()
    }

    /// Those of `insts` that are instructions of `block`, each once.
    fn in_order(&self, block: Block, insts: &[Inst]) -> Vec<Inst> {
        let function = self.function;
        let is_own = |&it: &Inst| function.block_of(it) == block && !function.op(it).is_debug();
        let mut own: Vec<Inst> = insts.iter().copied().filter(is_own).collect();
        own.sort_by(|&a, &b| function.order_in_block(a, b));
        own.dedup();
        own
    }

    /// Some of the block's instructions and its last, with `...` for each run of the others.
    fn text(&self, block: Block, shown: impl Iterator<Item = Inst>) -> String {
        let (function, last) = (self.function, self.function.terminator(block));
        let (mut lines, mut previous) = (Vec::new(), None);
        for inst in shown.filter(|&it| it != last).take(MOST_LINES_IN_BLOCK).chain([last]) {
            let before = |&inst: &Inst| function.previous_inst(inst);
            if successors(before(&inst), before).find(|&it| !function.op(it).is_debug()) != previous
            {
                lines.push("...".to_owned());
            }
            let wide = self.wide_lines.get(&inst).cloned();
            lines.push(wide.unwrap_or_else(|| shortened(self.names.inst(function, inst))));
            previous = Some(inst);
        }
        lines.join("\n")
    }
}

/// A line without its alignment and metadata, which take half of its room and say little.
fn shortened(mut line: String) -> String {
    let ends = [", align ", ", !"].into_iter().filter_map(|mark| line.find(mark));
    if let Some(end) = ends.min().filter(|_| !line.contains('"')) {
        line.truncate(end);
    }
    if line.len() > LONGEST_LINE {
        line.truncate(line.floor_char_boundary(LONGEST_LINE));
        line += "...";
    }
    line
}
