//! Takes pictures of a loop: its blocks as text, and their graph.
//!
//! A picture has a bounded size and cost, whatever the size of the loop.

use std::ops::Range;

use gyre_ir::entity::Entity;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Function, Inst, Value};
use gyre_ir_text::Names;
use gyre_loopinfo::{Loop, LoopForest};
use serde::Serialize;

use super::layout::{Drawing, Link};

/// The most blocks of a picture, without those that lead in and out.
const MOST_BLOCKS: usize = 40;
/// The most blocks that lead in or out.
const MOST_NEIGHBOURS: usize = 10;
const MOST_EDGES: usize = 100;
const MOST_LINES_IN_BLOCK: usize = 200;
/// The most instructions that are traced from the first picture to the last.
const MOST_TRACED: usize = 4000;
const LONGEST_LINE: usize = 300;

/// A loop before and after the pipeline.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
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
    drawing: Drawing,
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
}

/// Some blocks, each once and up to a limit.
struct Selection {
    blocks: Vec<Block>,
    limit: usize,
    is_cut: bool,
}

impl Selection {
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
        Self { function, forest, names, order: function.blocks().zip(0..).collect() }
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
    ) -> Comparison {
        let made = made.iter().cloned().flatten().take(MOST_TRACED).map(Value::from_index);
        let traced = before.insts.iter().map(|inst| inst.value()).chain(made);
        let traced = traced.filter_map(|value| self.function.as_inst(value));
        let traced: Vec<Inst> = traced.filter(|&inst| self.function.has_inst(inst)).collect();
        Comparison {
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
        let Selection { mut blocks, is_cut, .. } = selection;
        blocks.sort_by_key(|block| self.order[block]);
        let mut links = self.links(loops, &blocks);
        let is_cut = is_cut || links.len() > MOST_EDGES;
        links.truncate(MOST_EDGES);
        let traced: Set<Inst> = traced.iter().copied().collect();
        let show = |&block: &Block| {
            let is_shown = |inst| {
                whole.contains(&block)
                    || traced.contains(&inst)
                    || inst == function.terminator(block)
            };
            Shown {
                name: shortened(self.names.block(block)),
                roles: self.roles(loops, block),
                text: self.text(block, is_shown),
            }
        };
        let blocks: Vec<Shown> = blocks.iter().map(show).collect();
        let drawing = Drawing::new(blocks.iter().map(|block| block.name.as_str()), &links);
        Picture { blocks, is_cut, drawing }
    }

    /// Headers and latches first, so that they are never left out, then the blocks nearest to them.
    fn select(&self, loops: &[Loop], traced: &[Inst]) -> Selection {
        let mut selection = Selection { blocks: Vec::new(), limit: MOST_BLOCKS, is_cut: false };
        for &id in loops {
            let view = self.forest.view(self.function, id);
            selection.add(view.header());
            view.back_edges().take(2).for_each(|edge| selection.add(edge.from));
        }
        let mut next = 0;
        while let Some(&block) = selection.blocks.get(next) {
            let targets = self.function.successors(block).iter();
            targets
                .filter(|&&it| self.owner(loops, it).is_some())
                .for_each(|&it| selection.add(it));
            next += 1;
        }
        traced.iter().for_each(|&inst| selection.add(self.function.block_of(inst)));
        selection
    }

    fn add_neighbours(&self, loops: &[Loop], selection: &mut Selection) {
        let inside = selection.blocks.clone();
        selection.limit = inside.len() + MOST_NEIGHBOURS;
        let entering =
            loops.iter().flat_map(|&id| self.forest.view(self.function, id).entering_edges());
        entering.for_each(|edge| selection.add(edge.from));
        let targets = inside.iter().flat_map(|&block| self.function.successors(block));
        targets.filter(|&&it| self.owner(loops, it).is_none()).for_each(|&it| selection.add(it));
    }

    fn owner(&self, loops: &[Loop], block: Block) -> Option<Loop> {
        loops.iter().copied().find(|&id| self.forest.contains(id, block))
    }

    fn links(&self, loops: &[Loop], blocks: &[Block]) -> Vec<Link> {
        let places: Map<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut links = Vec::new();
        for (from, &source) in blocks.iter().enumerate() {
            for target in self.function.successors(source) {
                let closed =
                    self.forest.headed_by(*target).filter(|&id| self.forest.contains(id, source));
                // The back edge of a loop around the picture would only mislead.
                let is_foreign = closed.is_some() && self.owner(loops, *target).is_none();
                let link =
                    places.get(target).map(|&to| Link { is_back: closed.is_some(), from, to });
                links.extend(link.filter(|_| !is_foreign));
            }
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    fn roles(&self, loops: &[Loop], block: Block) -> Vec<Role> {
        let Some(id) = self.owner(loops, block) else {
            let is_exit =
                self.function.predecessors(block).any(|it| self.owner(loops, it).is_some());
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

    /// The block's instructions, with `...` for each run of those that are left out.
    fn text(&self, block: Block, is_shown: impl Fn(Inst) -> bool) -> String {
        let (mut lines, last) = (Vec::<String>::new(), self.function.terminator(block));
        for inst in self.function.insts(block) {
            if is_shown(inst) && (lines.len() < MOST_LINES_IN_BLOCK || inst == last) {
                lines.push(shortened(self.names.inst(self.function, inst)));
            } else if lines.last().is_none_or(|line| line != "...") {
                lines.push("...".to_owned());
            }
        }
        lines.join("\n")
    }
}

fn shortened(mut line: String) -> String {
    if line.len() > LONGEST_LINE {
        line.truncate(line.floor_char_boundary(LONGEST_LINE));
        line += "...";
    }
    line
}
