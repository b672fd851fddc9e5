//! Turns a chain of tests of one integer against constants into one `switch`.
//!
//! ```text
//!   head: br (x == 1), a, next
//!   next: br (x == 5), b, last        =>     head: switch x, d [1: a, 5: b, 9: c]
//!   last: br (x == 9), c, d
//! ```
//!
//! A link may be a switch itself. The chain is followed once, so the cost is its cases.

use gyre_conditions::Comparison;
use gyre_edit::{BranchWeights, Edit};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Edge, Function, IntPredicate, Op, Value};
use gyre_pass::Statistic;
use smallvec::SmallVec;

use crate::NAME;
use crate::debug::Records;
use crate::emit::{Destination, condition, loop_id};
use crate::speculation::is_arm;
use crate::sweep::Sweeper;

static CHAINED: Statistic = Statistic { pass: NAME, description: "Tests merged into switches" };

/// Two tests are as quick as a switch, and other rules understand them better.
const FEWEST_CASES: usize = 3;
/// The weight that is shared out among the cases.
const TOTAL_WEIGHT: u64 = 1 << 31;

/// A terminator that compares `subject` with constants, and takes `default` if it equals none.
#[derive(Clone, Copy)]
struct Link {
    subject: Value,
    default: Edge,
    /// The constant of a `br`.
    only_case: Option<Value>,
}

impl Link {
    fn at(function: &Function, block: Block) -> Option<Self> {
        let default = |index| Edge::new(block, index);
        match function.as_op(function.terminator(block).value())? {
            (Op::Switch, &[subject, ..]) => {
                Some(Self { subject, default: default(0), only_case: None })
            }
            (Op::Branch, &[test]) => {
                let Comparison { predicate, left, right } = Comparison::of(function, test)?;
                let default = match predicate {
                    IntPredicate::Eq => default(1),
                    IntPredicate::Ne => default(0),
                    _ => return None,
                };
                function.as_int(right).map(|_| Self {
                    subject: left,
                    default,
                    only_case: Some(right),
                })
            }
            _ => None,
        }
    }

    /// The link that the default leads to, if its block holds nothing else.
    fn next(self, function: &Function) -> Option<Self> {
        let block = Some(function.target(self.default)).filter(|&it| is_arm(function, it))?;
        let next = Self::at(function, block).filter(|it| it.subject == self.subject)?;
        let test = condition(function, block);
        let is_own = |inst: gyre_ir::Inst| {
            inst == function.terminator(block) || inst.value() == test && function.has_one_use(test)
        };
        (function.insts(block).all(is_own) && loop_id(function, block).is_none()).then_some(next)
    }

    fn cases<'f>(self, function: &'f Function) -> impl Iterator<Item = (Value, Edge)> + 'f {
        let operands = function.operands(function.terminator(self.default.from));
        let edges = function.edges_from(self.default.from).filter(move |&it| it != self.default);
        edges.map(move |edge| {
            (self.only_case.unwrap_or_else(|| operands[edge.index as usize]), edge)
        })
    }
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn chain_to_switch(&mut self, head: Block) -> bool {
        let function = self.edit.function();
        let Some(first) = Link::at(function, head) else { return false };
        let links = std::iter::successors(Some(first), |it| {
            it.next(function).filter(|it| it.default.from != head)
        });
        // A latch stays a `br`, which loop passes need.
        let is_latch = |it: &Link| self.work.is_latch(function, it.default.from);
        let links: SmallVec<[Link; 4]> = links.take_while(|it| !is_latch(it)).collect();
        let count: usize =
            links.iter().map(|it| function.successors(it.default.from).len() - 1).sum();
        if links.len() < 2 || count < FEWEST_CASES {
            return false;
        }
        self.build_switch(head, &links);
        self.context.count(&CHAINED, links.len());
        true
    }

    fn build_switch(&mut self, head: Block, links: &[Link]) {
        let function = self.edit.function();
        let mut seen = Set::default();
        let mut rows = vec![(links[0].subject, links[links.len() - 1].default)];
        rows.extend(links.iter().flat_map(|it| it.cases(function)).filter(|it| seen.insert(it.0)));
        let profile = chained_weights(function, links, rows.iter().map(|it| it.1));
        let mut operands: Vec<Value> = rows.iter().map(|it| it.0).collect();
        let mut to: Vec<Destination> =
            rows.iter().map(|it| Destination::of(function, it.1)).collect();
        // A comparison may be decided where some bits are `undef`, but a `switch` is then undefined.
        let subject = operands[0];
        if links[0].only_case.is_some() && !gyre_fold::is_never_undef(function, subject) {
            operands[0] = self.emit(head, Op::Freeze, function.ty(subject), &[subject]);
        }
        self.separate(head, &mut to);
        for link in &links[1..] {
            Records::of(self.edit.function(), link.default.from).fold_into(self.edit, head);
        }
        let switch = self.terminate(head, Op::Switch, &operands, &to);
        if let Some(profile) = profile {
            self.edit.set_branch_weights(switch, &profile);
        }
    }

    /// Edges from one block to another must bring the same values. Those that differ get a block between.
    fn separate(&mut self, head: Block, destinations: &mut [Destination]) {
        let (mut direct, mut detours) = (Map::default(), Map::default());
        for destination in destinations.iter_mut().filter(|it| !it.inputs.is_empty()) {
            if *direct.entry(destination.block).or_insert_with(|| destination.inputs.clone())
                != destination.inputs
            {
                let detour = detours.entry((destination.block, destination.inputs.clone()));
                let block =
                    *detour.or_insert_with(|| self.new_block(head, ".case", Some(destination)));
                *destination = Destination::without_phis(block);
            }
        }
    }
}

/// The weight of each of `edges`, if some link has weights. A link without them counts as even.
fn chained_weights(
    function: &Function,
    links: &[Link],
    edges: impl Iterator<Item = Edge>,
) -> Option<BranchWeights> {
    let is_expected =
        links.iter().find_map(|it| BranchWeights::of(function, it.default.from))?.is_expected;
    let (mut shares, mut arriving) = (Map::default(), TOTAL_WEIGHT);
    for link in links {
        let (block, profile) = (link.default.from, BranchWeights::of(function, link.default.from));
        let weight = |edge: Edge| profile.as_ref().map_or(1, |it| it.weights[edge.index as usize]);
        let total = function.edges_from(block).map(weight).sum::<u64>().max(1);
        shares.extend(
            function.edges_from(block).map(|it| (it, (arriving * weight(it)).div_ceil(total))),
        );
        arriving = shares[&link.default];
    }
    Some(BranchWeights { weights: edges.map(|it| shares[&it]).collect(), is_expected })
}
