//! Finds what each way to a load leaves in its location.

use gyre_alias::{Location, readable_location};
use gyre_early_cse::{AccessKey, Walk};
use gyre_edit::{Edit, Editor, can_split};
use gyre_ir::{Align, Attribute, Block, Constant, Edge, Effects, Function, Inst, Op, Type, Value};
use gyre_loopinfo::Loop;
use gyre_memory_ssa::Clobber;
use smallvec::SmallVec;

use super::translate::{Origin, Translator, is_above};
use super::{Candidate, Input, Licence, Plan, PlannedPhi};
use crate::forward::{self, Known};

/// How many edges are followed for one load.
const MOST_EDGES: usize = 24;
/// How many accesses of one place are searched for one that dominates an edge.
const MOST_ACCESSES: usize = 48;
/// How many blocks with one way in are passed on the way up to a join.
const MOST_BLOCKS: usize = 8;
/// How many instructions may stand between a join and a load that is sure to follow it.
const MOST_INSTS: usize = 96;

struct Planner<'a, 'm> {
    editor: &'a Editor<'m>,
    walk: &'a mut Walk,
    load: Inst,
    ty: Type,
    /// The join above the load.
    top: Block,
    /// The load's own base and offset.
    place: (Value, i32),
    phis: Vec<PlannedPhi>,
    /// The place that each of `phis` holds.
    places: SmallVec<[(Value, i32, bool); 8]>,
    /// Whether a new load has been planned, not counting one on the way into a loop.
    reloads: bool,
    edges_left: usize,
}

pub(super) fn plan(editor: &Editor, walk: &mut Walk, candidate: &Candidate) -> Option<Plan> {
    let (function, &Candidate { load, clobber }) = (editor.function(), candidate);
    let nearest = nearest_join(function, function.block_of(load), clobber);
    if nearest.is_none() && !matches!(clobber, Clobber::Phi { .. }) {
        return None;
    }
    let key = AccessKey::of(function, load);
    let is_alone = walk.accesses.with_key(key).nth(1).is_none();
    // Most loads are the only access of their place, and have the same address on every edge.
    let is_promising = |join| {
        !is_alone || key.base().is_some_and(|it| !is_above(function, editor.dominators(), it, join))
    };
    let at_clobber = match clobber {
        Clobber::Phi { join, keeps_scopes }
            if is_promising(join) || editor.loops().headed_by(join).is_some() =>
        {
            plan_at(editor, walk, load, join, keeps_scopes)
        }
        _ => None,
    };
    at_clobber
        .or_else(|| plan_at(editor, walk, load, nearest.filter(|&it| is_promising(it))?, false))
}

/// The join that is passed first on the way up from `block`, if that is well before `clobber`.
///
/// The ways into it write nothing, but each may have loaded the value.
fn nearest_join(function: &Function, mut block: Block, clobber: Clobber) -> Option<Block> {
    let last = match clobber {
        Clobber::Def(def) => function.block_of(def),
        Clobber::Phi { join, .. } => join,
        Clobber::None => function.entry(),
        Clobber::Unknown => return None,
    };
    for _ in 0..MOST_BLOCKS {
        match *function.edges_into(block) {
            _ if block == last => return None,
            [only] => block = only.from,
            _ => return Some(block),
        }
    }
    None
}

fn plan_at(
    editor: &Editor,
    walk: &mut Walk,
    load: Inst,
    join: Block,
    keeps_scopes: bool,
) -> Option<Plan> {
    let function = editor.function();
    let location = Location::of(function, load).filter(|it| it.size.is_some())?;
    let mut planner = Planner {
        editor,
        walk,
        load,
        ty: function.ty(load.value()),
        top: join,
        place: (location.base, location.offset),
        phis: Vec::new(),
        places: SmallVec::new(),
        reloads: false,
        edges_left: MOST_EDGES,
    };
    planner.at_join(join, &location, keeps_scopes)?;
    Some(Plan { load, phis: planner.phis })
}

impl Planner<'_, '_> {
    fn at_join(&mut self, join: Block, location: &Location, keeps_scopes: bool) -> Option<Input> {
        let location = if keeps_scopes { *location } else { location.without_scopes() };
        let place = (location.base, location.offset, location.has_scopes());
        if let Some(index) = self.phis.iter().position(|it| it.block == join) {
            // A phi that was planned with the help of scopes is no good where they no longer hold.
            let known = self.places[index];
            let is_same = (known.0, known.1) == (place.0, place.1) && (place.2 || !known.2);
            return is_same.then_some(Input::Phi(index));
        }
        let (edges, index, reloads) =
            (self.editor.function().edges_into(join), self.phis.len(), self.reloads);
        self.edges_left = self.edges_left.checked_sub(edges.len())?;
        self.phis.push(PlannedPhi { block: join, inputs: SmallVec::new() });
        self.places.push(place);
        for &edge in edges {
            let twin = self.phis[index]
                .inputs
                .iter()
                .find(|it| it.0.from == edge.from)
                .map(|it| it.1.clone());
            // Two edges from one block must bring one value.
            let input = match twin {
                Some(Input::Reload(_)) => None,
                Some(input) => Some(input),
                None => self.along(edge, &location).or_else(|| self.reload(edge, &location)),
            };
            let Some(input) = input else {
                self.phis.truncate(index);
                self.places.truncate(index);
                self.reloads = reloads;
                return None;
            };
            self.phis[index].inputs.push((edge, input));
        }
        Some(Input::Phi(index))
    }

    fn translator(&self, edge: Edge) -> Translator<'_> {
        Translator { function: self.editor.function(), tree: self.editor.dominators(), edge }
    }

    /// The value that `edge` has at hand.
    fn along(&mut self, edge: Edge, location: &Location) -> Option<Input> {
        let (function, tree) = (self.editor.function(), self.editor.dominators());
        if !tree.is_reachable(edge.from) {
            return Some(Input::Constant(Constant::poison(self.ty)));
        }
        // To carry a load of `a[i + 1]` into the next iteration would keep the loop from being vectorized.
        let is_back_edge = tree.dominates(function.target(edge), edge.from);
        let is_fit = |input: &Input| !is_back_edge || !matches!(input, Input::Loaded(_));
        match self.translator(edge).origin(location.base) {
            Origin::Value(base) if base == location.base => self.at_end(edge.from, location),
            Origin::Value(base) => {
                let moved = location.moved_to(function, base, location.offset)?;
                match moved.base == location.base {
                    true => self.accessed(edge.from, &moved).filter(is_fit),
                    false => self.at_end(edge.from, &moved),
                }
            }
            // A twin may be poison where the address is not, unless it has been accessed.
            Origin::Operation(_) => {
                let is_fixed =
                    |it: &Location| is_above(function, tree, it.base, function.target(edge));
                let twins: SmallVec<[Location; 2]> =
                    self.translator(edge).twins(location).collect();
                twins.iter().find_map(|twin| {
                    let is_same = twin.base == location.base && twin.offset == location.offset;
                    self.accessed(edge.from, twin)
                        .filter(|it| is_same || is_fixed(twin) || is_fit(it))
                })
            }
            Origin::Opaque => None,
        }
    }

    /// The last access of `location` that dominates the end of `block`, and the clobber after it.
    fn look_up(&mut self, block: Block, location: &Location) -> (Option<Input>, Clobber) {
        let (function, tree) = (self.editor.function(), self.editor.dominators());
        let key = AccessKey::new(function, location.base, location.offset, self.ty);
        let earlier = self
            .walk
            .accesses
            .with_key(key)
            .take(MOST_ACCESSES)
            .find(|&it| tree.dominates(function.block_of(it), block));
        let clobber = self.walk.memory.clobber_after(function, tree, block, location, earlier);
        let input = earlier.filter(|_| clobber == Clobber::None).map(|it| match function.op(it) {
            Op::Store(_) => Input::Stored(function.operands(it)[0]),
            _ => Input::Loaded(it),
        });
        (input, clobber)
    }

    fn accessed(&mut self, block: Block, location: &Location) -> Option<Input> {
        self.look_up(block, location).0
    }

    fn at_end(&mut self, block: Block, location: &Location) -> Option<Input> {
        let (input, clobber) = self.look_up(block, location);
        if input.is_some() {
            return input;
        } else if let Clobber::Phi { join, keeps_scopes } = clobber {
            return self.at_join(join, location, keeps_scopes);
        }
        match forward::known(self.editor, &mut self.walk.memory, clobber, location, self.ty) {
            Some(Known::Value(value)) => Some(Input::Stored(value)),
            Some(Known::Constant(constant)) => Some(Input::Constant(constant)),
            _ => {
                self.at_join(nearest_join(self.editor.function(), block, clobber)?, location, false)
            }
        }
    }

    /// A new load on `edge`, if that is safe and runs less often than the old one.
    fn reload(&mut self, edge: Edge, location: &Location) -> Option<Input> {
        let (function, join) = (self.editor.function(), self.editor.function().target(edge));
        let enters = self
            .loop_around(join)
            .is_some_and(|it| self.editor.view(it).entering_edges().eq([edge]));
        let is_back_edge = self.editor.dominators().dominates(join, edge.from);
        if self.reloads && !enters || is_back_edge || !has_room(function, edge) {
            return None;
        }
        let licence = if join == self.top && is_anticipated(function, join, self.load) {
            self.translator(edge).can_repeat(location.base).then_some(Licence::Anticipated)?
        } else if enters || self.is_inside_top_loop(join) {
            Licence::Readable(self.readable(edge, location)?)
        } else {
            return None;
        };
        self.reloads |= !enters;
        Some(Input::Reload(licence))
    }

    /// The loop that `header` heads, if the load is in it.
    fn loop_around(&self, header: Block) -> Option<Loop> {
        let (loops, home) = (self.editor.loops(), self.editor.function().block_of(self.load));
        loops.headed_by(header).filter(|&it| loops.contains(it, home))
    }

    /// Whether `join` merges ways through one iteration of the loop that the load starts.
    fn is_inside_top_loop(&self, join: Block) -> bool {
        join != self.top
            && self
                .loop_around(self.top)
                .is_some_and(|it| self.editor.loops().loop_of(join) == Some(it))
    }

    /// The alignment with which the load's own place can be read on `edge`.
    fn readable(&self, edge: Edge, location: &Location) -> Option<Align> {
        let function = self.editor.function();
        let end = function.terminator(edge.from);
        let may_be_freed = function.may_free(end) && location.object.slot(function).is_none();
        if may_be_freed || (location.base, location.offset) != self.place {
            return None;
        }
        readable_location(function, location, end)
    }
}

/// Whether a load can be put on `edge`. A coroutine that has suspended must not touch its frame.
fn has_room(function: &Function, edge: Edge) -> bool {
    let is_splittable = || {
        can_split(function, edge)
            && !function.op(function.first_non_phi(function.target(edge))).is_pad()
    };
    !function.has(Attribute::PresplitCoroutine)
        && match function.op(function.terminator(edge.from)) {
            Op::Jump => true,
            Op::Branch | Op::Switch | Op::Invoke(_) => is_splittable(),
            _ => false,
        }
}

/// Whether `load` runs whenever `join` starts.
fn is_anticipated(function: &Function, join: Block, load: Inst) -> bool {
    let (mut block, mut at) = (function.block_of(load), function.previous_inst(load));
    let mut budget = MOST_INSTS;
    while budget > 0 {
        match (at, function.edges_into(block)) {
            (Some(inst), _) if function.effects(inst).intersects(Effects::INTERRUPT) => {
                return false;
            }
            (Some(inst), _) => {
                // Debug records cost nothing, so that `-g` changes no decision.
                budget -= usize::from(!function.op(inst).is_debug());
                at = function.previous_inst(inst);
            }
            (None, _) if block == join => return true,
            (None, &[only]) if function.successors(only.from).len() == 1 => {
                (block, at) = (only.from, function.last_inst(only.from));
            }
            _ => return false,
        }
    }
    false
}
