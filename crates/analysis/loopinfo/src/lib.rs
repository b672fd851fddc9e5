//! The forest of natural loops.
//!
//! A natural loop is a header with every block that it dominates and that can reach it again.
//! A cycle with several entries is *irreducible*: it is no loop, and its blocks belong to whatever
//! loop surrounds it. [`irreducible_cycles`] lists those.

mod canonical;
mod check;
mod discover;
mod irreducible;
mod order;
mod parallel;
mod view;

use std::iter;

use gyre_domtree::DomTree;
use gyre_ir::entity::{Entity, SideTable, Table};
use gyre_ir::{Block, Function};

pub use canonical::CanonicalLoop;
pub use check::Mismatch;
pub use discover::Region;
pub use irreducible::irreducible_cycles;
pub use order::reverse_postorder;
pub use parallel::marks_parallel_access;
pub use view::{LoopView, SLOW_PATH, loop_property};

gyre_ir::entity! {
    /// A loop. It keeps its id through edits, even one that gives it another header.
    ///
    /// In a fresh forest, ids follow the reverse postorder of the headers.
    pub struct Loop;
}

struct LoopData {
    header: Block,
    parent: Option<Loop>,
    /// An ancestor, or itself if it has none. The distances are those of a skew-binary number, so
    /// any ancestor is a logarithmic number of these and of parents away.
    jump: Loop,
    /// One for an outermost loop; zero once the loop is gone.
    depth: u32,
    /// Where it stands among its siblings.
    position: u32,
    children: Vec<Loop>,
    /// The blocks that are in no child.
    own_blocks: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Membership {
    innermost: Option<Loop>,
    /// Where the block stands in that loop's `own_blocks`.
    position: u32,
}

/// The loops of a function, and how they nest. Unreachable blocks are in none.
#[derive(Default)]
pub struct LoopForest {
    loops: Table<Loop, LoopData>,
    outermost: Vec<Loop>,
    membership: SideTable<Block, Membership>,
    may_be_irreducible: bool,
    search: discover::Search,
}

impl LoopForest {
    /// The forest of `function`.
    pub fn new(function: &Function, dominators: &DomTree) -> Self {
        let mut forest = Self::default();
        forest.recompute(function, dominators);
        forest
    }

    /// Becomes the forest of `function`, with new ids, keeping its buffers.
    pub fn recompute(&mut self, function: &Function, dominators: &DomTree) {
        self.loops.clear();
        self.outermost.clear();
        self.membership.reset(0);
        self.rediscover(function, dominators, Region::Function, &[]);
    }

    /// Whether there is no loop.
    pub fn is_empty(&self) -> bool {
        self.outermost.is_empty()
    }

    /// False if the function certainly has no irreducible cycle.
    pub fn may_be_irreducible(&self) -> bool {
        self.may_be_irreducible
    }

    /// One more than the greatest index of a loop. Loops made later have greater indices.
    pub fn capacity(&self) -> usize {
        self.loops.len()
    }

    /// Every loop, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> {
        self.loops.keys().filter(|&id| self.exists(id))
    }

    /// Whether no edit has removed the loop.
    #[inline]
    pub fn exists(&self, id: Loop) -> bool {
        self.loops[id].depth > 0
    }

    /// The block through which the loop is entered.
    #[inline]
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The loop directly around it.
    #[inline]
    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// The loops directly inside `parent`, or the outermost ones.
    #[inline]
    pub fn children(&self, parent: Option<Loop>) -> &[Loop] {
        parent.map_or(&self.outermost, |id| &self.loops[id].children)
    }

    /// How many loops it is in, itself included.
    #[inline]
    pub fn depth(&self, id: Loop) -> u32 {
        self.loops[id].depth
    }

    /// `innermost` and the loops around it, from the inside out.
    #[inline]
    pub fn ancestors(&self, innermost: Option<Loop>) -> impl Iterator<Item = Loop> + Clone {
        iter::successors(innermost, |&id| self.parent(id))
    }

    /// `top` and the loops inside it, each before its children.
    pub fn nest(&self, top: Loop) -> impl Iterator<Item = Loop> + Clone {
        iter::successors(Some(top), move |&id| {
            self.loops[id].children.first().copied().or_else(|| {
                let next_sibling = |id: Loop| {
                    self.children(self.parent(id))
                        .get(self.loops[id].position as usize + 1)
                        .copied()
                };
                self.ancestors(Some(id)).take_while(|&above| above != top).find_map(next_sibling)
            })
        })
    }

    /// The innermost loop that contains `block`.
    #[inline]
    pub fn loop_of(&self, block: Block) -> Option<Loop> {
        self.membership[block].innermost
    }

    /// The loop whose header is `block`.
    #[inline]
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.loop_of(block).filter(|&id| self.header(id) == block)
    }

    /// Whether an edge between these blocks leads to the header of a loop from inside it.
    #[inline]
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.headed_by(to).is_some_and(|id| self.contains(id, from))
    }

    /// Whether `block` is in the loop or in one inside it. Costs the logarithm of its depth.
    #[inline]
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.loop_of(block).is_some_and(|inner| self.contains_loop(id, inner))
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn contains_loop(&self, outer: Loop, inner: Loop) -> bool {
        match self.parent(inner) {
            _ if inner == outer => true,
            Some(parent) => parent == outer || self.ancestor_at(parent, self.depth(outer)) == outer,
            None => false,
        }
    }

    /// The loop around `id` with this depth, or the nearest to it that there is.
    #[inline(never)]
    fn ancestor_at(&self, mut id: Loop, depth: u32) -> Loop {
        while let LoopData { depth: own, parent: Some(parent), jump, .. } = self.loops[id]
            && own > depth
        {
            id = if own == depth + 1 || self.depth(jump) < depth { parent } else { jump };
        }
        id
    }

    fn jump_below(&self, parent: Loop) -> Loop {
        let near = self.loops[parent].jump;
        let far = self.loops[near].jump;
        let is_even = self.depth(parent) - self.depth(near) == self.depth(near) - self.depth(far);
        if is_even { far } else { parent }
    }

    /// The innermost loop that contains both blocks.
    pub fn common_loop(&self, first: Block, second: Block) -> Option<Loop> {
        let (first, second) = (self.loop_of(first)?, self.loop_of(second)?);
        if first == second {
            return Some(first);
        }
        let depth = self.depth(first).min(self.depth(second));
        let [mut first, mut second] = [first, second].map(|id| self.ancestor_at(id, depth));
        while first != second {
            (first, second) = (self.parent(first)?, self.parent(second)?);
        }
        Some(first)
    }

    /// The blocks of the loop that are in no loop inside it.
    #[inline]
    pub fn own_blocks(&self, id: Loop) -> &[Block] {
        &self.loops[id].own_blocks
    }

    /// Every block of the loop, in no meaningful order. See also [`LoopView::ordered_blocks`].
    pub fn blocks(&self, id: Loop) -> impl Iterator<Item = Block> + Clone {
        self.nest(id).flat_map(|inner| self.own_blocks(inner).iter().copied())
    }

    /// The loop together with its function, for questions about its edges.
    #[inline]
    pub fn view<'a>(&'a self, function: &'a Function<'a>, id: Loop) -> LoopView<'a> {
        debug_assert!(self.exists(id));
        LoopView { function, forest: self, id }
    }

    /// Makes `innermost` the innermost loop of `block`. Only `gyre-edit` calls this.
    pub fn assign(&mut self, block: Block, innermost: Option<Loop>) {
        let old = self.membership[block];
        if old.innermost == innermost {
            return;
        }
        if let Some(id) = old.innermost {
            let blocks = &mut self.loops[id].own_blocks;
            blocks.swap_remove(old.position as usize);
            if let Some(&moved) = blocks.get(old.position as usize) {
                self.membership[moved].position = old.position;
            }
        }
        let mut position = 0;
        if let Some(id) = innermost {
            position = self.own_blocks(id).len() as u32;
            self.loops[id].own_blocks.push(block);
        }
        self.membership[block] = Membership { innermost, position };
    }

    fn siblings_mut(&mut self, parent: Option<Loop>) -> &mut Vec<Loop> {
        parent.map_or(&mut self.outermost, |id| &mut self.loops[id].children)
    }

    /// Takes a loop out of the forest. Its blocks and children are dealt with separately.
    fn retire(&mut self, id: Loop) {
        let LoopData { parent, position, .. } = self.loops[id];
        let siblings = self.siblings_mut(parent);
        siblings.swap_remove(position as usize);
        if let Some(&moved) = siblings.get(position as usize) {
            self.loops[moved].position = position;
        }
        self.loops[id].depth = 0;
    }

    /// Puts a loop into the forest, under the id of a retired one if that is given.
    fn enlist(&mut self, retired: Option<Loop>, header: Block, parent: Option<Loop>) -> Loop {
        let id = retired.unwrap_or_else(|| {
            let (children, own_blocks) = Default::default();
            self.loops.push(LoopData {
                header,
                parent,
                jump: Loop::from_index(0),
                depth: 0,
                position: 0,
                children,
                own_blocks,
            })
        });
        let depth = parent.map_or(0, |parent| self.depth(parent)) + 1;
        let position = self.children(parent).len() as u32;
        self.siblings_mut(parent).push(id);
        let jump = parent.map_or(id, |parent| self.jump_below(parent));
        let data = &mut self.loops[id];
        data.jump = jump;
        (data.header, data.parent, data.depth, data.position) = (header, parent, depth, position);
        id
    }
}
