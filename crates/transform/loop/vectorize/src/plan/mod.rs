//! Plans the vector loop, without changing anything.
//!
//! | step | what it settles |
//! |---|---|
//! | `transfers` | How each access moves through memory, and which are done together. |
//! | `widen`, `masks` | A recipe for each instruction, with conditions turned into masks. |
//! | `carried`, `selection` | What each header phi is: an induction, a reduction, a selection or a previous value. |
//! | `exits`, `read_ahead` | How many iterations the vector loop may do, and what it tests first. |
//! | `schedule` | The order of the recipes. |
//! | `conflicts` | How many iterations may overlap in that order, and under which run-time tests. |
//! | `cost`, `widths` | The lanes and parts of each vector loop. |

mod carried;
mod clamp;
mod conflicts;
mod cost;
mod exits;
pub(crate) mod graph;
mod masks;
mod narrow;
mod overlap;
mod read_ahead;
mod records;
mod schedule;
mod selection;
mod setup;
mod transfers;
mod widen;
mod widths;

use gyre_alias::Aliases;
use gyre_dependence::{Assumptions, Nest, OpaqueAccess};
use gyre_ir::entity::Table;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Function, Inst, Type, Value, entity};
use gyre_scev::{Expr, Scev};

pub(crate) use carried::{Carried, Role};
pub(crate) use exits::{DirectExit, LiveOut};
pub(crate) use read_ahead::root;
pub(crate) use selection::{Choice, Selection};
pub(crate) use setup::Setup;
pub(crate) use transfers::{Pattern, Transfer};
pub(crate) use widths::Width;

use crate::body::Body;
use crate::hints::Hints;
use crate::machine::Machine;
use crate::{LoopVectorize, Refusal};
use graph::{Graph, Node, NodeId, Recipe};

entity! {
    /// A [`Line`].
    pub(crate) struct LineId;
}
entity! {
    /// A [`Transfer`].
    pub(crate) struct TransferId;
}
entity! {
    /// A [`Carried`] value.
    pub(crate) struct CarriedId;
}

/// `base + start + iteration · step`: an integer, or a pointer with its offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) ty: Type,
    pub(crate) base: Option<Value>,
    pub(crate) start: Expr,
    pub(crate) step: Expr,
}

/// A load whose lanes are what `value` was this many iterations before. If that is one iteration of
/// the vector loop, they stay in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relay {
    pub(crate) load: NodeId,
    pub(crate) value: NodeId,
    pub(crate) distance: u32,
}

/// What the vector loop does, for any number of lanes.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) graph: Graph,
    /// The nodes that are needed, each after its operands. The exit test comes first.
    pub(crate) order: Vec<NodeId>,
    pub(crate) lines: Table<LineId, Line>,
    pub(crate) transfers: Table<TransferId, Transfer>,
    pub(crate) inductions: Vec<(Inst, LineId)>,
    pub(crate) carried: Table<CarriedId, Carried>,
    pub(crate) selections: Vec<Selection>,
    /// The lanes on which the scalar loop must take over.
    pub(crate) exit_test: Option<NodeId>,
    /// Conditions from outside the loop, each with the outcome that keeps the loop going.
    pub(crate) invariant_tests: Vec<(Value, bool)>,
    /// The loads that may read ahead only within a page.
    pub(crate) paged: Vec<TransferId>,
    /// Stores to one place, which are done once after the vector loop.
    pub(crate) sunk_stores: Vec<(TransferId, LiveOut)>,
    pub(crate) relays: Vec<Relay>,
    pub(crate) direct_exit: Option<DirectExit>,
    /// Whether the scalar loop may still do most of the work, if a stride is not one.
    pub(crate) guesses_stride: bool,
    /// How much cheaper the vector loop makes each iteration.
    pub(crate) saving: u32,
}

impl Plan {
    /// Whether it takes apart every field of some record, as it would for a body that was unrolled by hand.
    pub(crate) fn splits_records(&self) -> bool {
        self.order.iter().any(|&it| {
            let load = self.graph[it].operands.first().map(|&load| &self.graph[load]);
            let Some((Recipe::Field(_), &Node { recipe: Recipe::Load(id), span, .. })) =
                Some(&self.graph[it].recipe).zip(load)
            else {
                return false;
            };
            self.transfers[id].members.len() == span as usize
        })
    }
}

/// What planning is given.
#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub(crate) body: &'r Body,
    pub(crate) hints: &'r Hints,
    pub(crate) options: &'r LoopVectorize,
    pub(crate) machine: Machine<'r>,
    pub(crate) must_not_grow: bool,
    /// Whether a refusal will become a remark.
    pub(crate) is_explained: bool,
    /// Loads whose users take a value from before the loop. No store may reach them.
    pub(crate) hoisted: &'r [Inst],
    /// What stands for values in memory, and is right only on the iterations that the tests cover.
    pub(crate) trusted: &'r [Value],
    /// The instructions to plan for, if the others are to get a loop of their own.
    pub(crate) slice: Option<&'r Set<Inst>>,
}

impl Request<'_> {
    fn covers(&self, inst: Inst) -> bool {
        self.slice.is_none_or(|it| it.contains(&inst))
    }
}

struct Planner<'r, 's, 'a> {
    request: Request<'r>,
    body: &'r Body,
    scev: &'s mut Scev<'a>,
    function: &'a Function<'a>,
    nest: Nest,
    plan: Plan,
    /// The width of the vector loop's index.
    index_bits: u32,
    nodes: Map<Value, NodeId>,
    /// The mask of a block, for the lanes that pass one of its dominators.
    masks: Map<(Block, Block), NodeId>,
    /// The start of each access's address: a variable part and a constant.
    starts: Vec<Option<(Expr, i64)>>,
    /// The transfer of each access of the nest.
    transfer_of: Vec<TransferId>,
    /// Masks for lanes that are no exits, but that only the scalar loop gets right.
    bailouts: Vec<NodeId>,
    assumptions: Assumptions,
    /// Bounds on the number of iterations that the vector loops may do.
    limits: Vec<Expr>,
    /// Whether the last iteration must be left to the scalar loop.
    needs_tail: bool,
}

/// Plans the vector loops, and the code that runs before them.
pub(crate) fn plan(
    scev: &mut Scev,
    aliases: &mut Aliases,
    request: Request,
) -> Result<(Plan, Setup), Refusal> {
    let (function, body) = (scev.function, request.body);
    if request.slice.is_none() {
        carried::screen(scev.view(body.id), body)?;
    }
    if !function.phis(body.header).any(|phi| scev.induction_variable(phi).is_some()) {
        return Err(Refusal::NoCounter);
    }
    let mut nest = Nest::new(scev, body.id)
        .map_err(|OpaqueAccess(inst)| Refusal::Unsupported(function.op(inst).keyword(), inst))?;
    nest.accesses.retain(|it| request.covers(it.inst));
    let mut planner = Planner {
        request,
        body,
        index_bits: scev.width_of(Type::PTR).unwrap_or(64),
        scev,
        function,
        nest,
        plan: Plan::default(),
        nodes: Map::default(),
        masks: Map::default(),
        starts: Vec::new(),
        transfer_of: Vec::new(),
        bailouts: Vec::new(),
        assumptions: Assumptions::default(),
        limits: Vec::new(),
        needs_tail: false,
    };
    planner.plan_transfers()?;
    planner.widen_body()?;
    planner.classify_phis()?;
    let exits = planner.plan_exits()?;
    let conflicts = planner.order_accesses(aliases, exits.early)?;
    planner.plan_read_ahead(exits.early)?;
    let limit = planner.limit(&exits)?;
    let widths = planner.choose_widths(&conflicts, limit)?;
    let setup = planner.set_up(&conflicts, limit, exits.trips, widths)?;
    planner.plan.relays = conflicts.relays;
    Ok((planner.plan, setup))
}

impl Planner<'_, '_, '_> {
    fn add_line(&mut self, line: Line) -> LineId {
        let lines = &mut self.plan.lines;
        lines.keys().find(|&it| lines[it] == line).unwrap_or_else(|| lines.push(line))
    }

    /// A value of the loop as a line, if it is one.
    fn line_of(&mut self, value: Value) -> Option<Line> {
        let expr = self.scev.expr_in(value, self.body.header)?;
        let affine = self.scev.as_affine(expr, self.body.id)?;
        self.line_through(value, affine.start, affine.step)
    }

    /// The line from `start` in steps of `step`, with the type and the provenance of `value`.
    fn line_through(&mut self, value: Value, mut start: Expr, step: Expr) -> Option<Line> {
        let (ty, mut base) = (self.function.ty(value), None);
        if ty.is_pointer() {
            let pointer = self.scev.pointer_base(value, self.body.id)?;
            let address = self.scev.expr_in(pointer, self.body.header)?;
            (base, start) = (Some(pointer), self.scev.sub(start, address));
        }
        Some(Line { ty, base, start, step })
    }

    fn index_constant(&mut self, value: u64) -> Expr {
        self.scev.constant(gyre_ir::Int::new(self.index_bits, value))
    }
}
