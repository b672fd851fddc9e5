//! Walks up from a point to the nearest def that may change a location.
//!
//! A phi is crossed as a whole: if no def between its block and that block's dominator can change
//! the location, the walk goes on from the dominator. So a clobber always dominates the point.

use std::ops::Range;

use gyre_alias::Location;
use gyre_domtree::DomTree;
use gyre_ir::hash::Map;
use gyre_ir::{Block, Function, Inst, Intrinsic, ModRef, Op, Value};
use smallvec::SmallVec;

use crate::MemorySsa;
use crate::links::Links;

/// How many defs and blocks a walk passes.
const MOST_STEPS: usize = 80;
/// How many defs are listed for one phi.
const MOST_DEFS: usize = 48;
/// How many edges are followed back from a phi.
const MOST_EDGES: usize = 32;

/// Where a walk up the defs ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clobber {
    /// This may change the location, or creates its object.
    Def(Inst),
    /// It may be changed on some way into this block, and not since.
    Phi {
        /// The block.
        join: Block,
        /// Whether the location's scopes still hold there.
        keeps_scopes: bool,
    },
    /// Nothing changes it between the walk's limit, or the function's entry, and the point.
    None,
    /// The walk ran out of steps.
    Unknown,
}

/// The defs that can run after the dominator of a join and before the join.
#[derive(Clone)]
struct Region {
    defs: Range<usize>,
    /// Whether the join itself can run there.
    is_cyclic: bool,
    declares_scopes: bool,
}

#[derive(Default)]
pub(crate) struct Regions {
    /// `None` for a join with too much before it.
    of_join: Map<Block, Option<Region>>,
    defs: Vec<Inst>,
}

impl Regions {
    pub(crate) fn reset(&mut self) {
        self.of_join.clear();
        self.of_join.shrink_to(128);
        self.defs.clear();
    }

    fn before(
        &mut self,
        function: &Function,
        links: &mut Links,
        top: Block,
        join: Block,
    ) -> Option<Region> {
        let list = || {
            let (blocks, start) = (blocks_between(function, top, join)?, self.defs.len());
            for &block in &blocks {
                let mut last = function.last_inst(block);
                while let Some(def) = links.def_until(function, last) {
                    if self.defs.len() - start == MOST_DEFS {
                        self.defs.truncate(start);
                        return None;
                    }
                    self.defs.push(def);
                    last = function.previous_inst(def);
                }
            }
            let declares_scopes = self.defs[start..].iter().any(|&it| declares_scope(function, it));
            Some(Region {
                defs: start..self.defs.len(),
                is_cyclic: blocks.contains(&join),
                declares_scopes,
            })
        };
        self.of_join.entry(join).or_insert_with(list).clone()
    }
}

/// The state of one walk.
struct Walk<'a> {
    function: &'a Function<'a>,
    tree: &'a DomTree,
    location: Location,
    user: Inst,
    steps: usize,
}

impl MemorySsa {
    /// The clobber of `location` just before `point`.
    pub fn clobber_before(
        &mut self,
        function: &Function,
        tree: &DomTree,
        point: Inst,
        location: &Location,
    ) -> Clobber {
        let walk = Walk { function, tree, location: *location, user: point, steps: 0 };
        self.walk(walk, function.previous_inst(point), None)
    }

    /// The clobber of `location` once `block` has run, if that comes after `limit`, which dominates its end.
    pub fn clobber_after(
        &mut self,
        function: &Function,
        tree: &DomTree,
        block: Block,
        location: &Location,
        limit: Option<Inst>,
    ) -> Clobber {
        let user = function.terminator(block);
        self.walk(Walk { function, tree, location: *location, user, steps: 0 }, Some(user), limit)
    }

    /// The clobber of `location` just before `point`, if that comes after `limit`, which dominates `point`.
    pub fn clobber_between(
        &mut self,
        function: &Function,
        tree: &DomTree,
        limit: Inst,
        point: Inst,
        location: &Location,
    ) -> Clobber {
        let walk = Walk { function, tree, location: *location, user: point, steps: 0 };
        self.walk(walk, function.previous_inst(point), Some(limit))
    }

    /// Starts with `last`, which is in the block of the walk's user.
    fn walk(&mut self, mut walk: Walk, mut last: Option<Inst>, limit: Option<Inst>) -> Clobber {
        let function = walk.function;
        let mut block = function.block_of(walk.user);
        loop {
            let limit = limit.filter(|&it| function.block_of(it) == block);
            while let Some(def) = self.links.def_until(function, last) {
                if limit.is_some_and(|it| !function.precedes(it, def)) {
                    break;
                }
                walk.cross_scopes(def);
                if self.clobbers(&mut walk, def) {
                    return Clobber::Def(def);
                } else if walk.steps > MOST_STEPS {
                    return Clobber::Unknown;
                }
                last = function.previous_inst(def);
            }
            let Some(above) = walk.tree.idom(block).filter(|_| limit.is_none()) else {
                return if walk.tree.is_reachable(block) {
                    Clobber::None
                } else {
                    Clobber::Unknown
                };
            };
            walk.steps += 1;
            if walk.steps > MOST_STEPS {
                return Clobber::Unknown;
            } else if function.edges_into(block).len() > 1 && !self.crosses(&mut walk, above, block)
            {
                return Clobber::Phi { join: block, keeps_scopes: walk.location.has_scopes() };
            }
            (block, last) = (above, function.last_inst(above));
        }
    }

    #[inline]
    fn clobbers(&mut self, walk: &mut Walk, def: Inst) -> bool {
        walk.steps += 1;
        walk.location.object.root() == Some(def.value())
            || self.may_access(walk.function, def, ModRef::WRITE, &walk.location, walk.user)
    }

    /// Whether nothing between the end of `top` and the start of `join` can change the location.
    fn crosses(&mut self, walk: &mut Walk, top: Block, join: Block) -> bool {
        let function = walk.function;
        let Some(region) = self.regions.before(function, &mut self.links, top, join) else {
            return false;
        };
        // In another iteration, the same values would name another place.
        if region.is_cyclic && !is_fixed_above(function, walk.tree, walk.location.base, join, 3) {
            return false;
        }
        if region.declares_scopes {
            for &def in &self.regions.defs[region.defs.clone()] {
                walk.cross_scopes(def);
            }
        }
        region.defs.into_iter().all(|index| {
            let def = self.regions.defs[index];
            !function.has_inst(def) || !self.clobbers(walk, def)
        })
    }
}

impl Walk<'_> {
    /// A scope says nothing across its own declaration.
    #[inline]
    fn cross_scopes(&mut self, def: Inst) {
        let function = self.function;
        if self.location.has_scopes()
            && declares_scope(function, def)
            && self.location.is_rescoped_by(function, def)
        {
            self.location = self.location.without_scopes();
        }
    }
}

#[inline]
fn declares_scope(function: &Function, inst: Inst) -> bool {
    function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl)
}

/// Whether `value` is computed above `join`, or is an offset made of such values.
fn is_fixed_above(
    function: &Function,
    tree: &DomTree,
    value: Value,
    join: Block,
    depth: u32,
) -> bool {
    function.defining_block(value).is_none_or(|home| home != join && tree.dominates(home, join))
        || depth > 0
            && matches!(function.as_op(value), Some((Op::GetElementPtr(_) | Op::Cast(_), operands))
                if operands.iter().all(|&it| is_fixed_above(function, tree, it, join, depth - 1)))
}

/// The blocks that can run after `top` and before `join`, unless they are many.
fn blocks_between(
    function: &Function,
    top: Block,
    join: Block,
) -> Option<SmallVec<[Block; MOST_EDGES]>> {
    let (mut blocks, mut budget) = (SmallVec::new(), MOST_EDGES);
    let (mut next, mut expanded) = (Some(join), 0);
    while let Some(block) = next {
        budget = budget.checked_sub(function.edges_into(block).len())?;
        for source in function.predecessors(block) {
            if source != top && blocks.iter().all(|&it| it != source) {
                blocks.push(source);
            }
        }
        next = blocks.get(expanded).copied();
        expanded += 1;
    }
    Some(blocks)
}
