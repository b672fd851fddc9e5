//! Watches a function run, and compares what the analysis says of each nest with the accesses made.

use gyre_alias::Aliases;
use gyre_dependence::{Assumptions, Condition, Dependence, Direction, Distance, Nest, Span};
use gyre_domtree::DomTree;
use gyre_interp::{Budget, Datum, Observer, Side, inputs, run};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::hash::Map;
use gyre_ir::{Block, Edge, Int, Value};
use gyre_ir_text::Document;
use gyre_loopinfo::{Loop, LoopForest};
use gyre_scev::{Cache, Division, Expr, Node, Scev};

/// How much was put to the test.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) ranges: usize,
    pub(crate) overlaps: usize,
    pub(crate) independent_pairs: usize,
}

struct Statements {
    nest: Nest,
    ranges: Vec<Option<(Span, Assumptions)>>,
    pairs: Vec<(usize, usize, Dependence)>,
}

/// One execution of an access.
struct Touch {
    address: u64,
    /// From the root inwards.
    iterations: Vec<i64>,
}

/// Checks every nest of the first function of `text`, and panics at the first false statement.
pub(crate) fn check(text: &str, tally: &mut Tally) {
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let (dominators, mut cache) = (DomTree::new(function), Cache::default());
    let loops = LoopForest::new(function, &dominators);
    let mut scev = Scev::new(function, &dominators, &loops, &mut cache);
    for root in loops.iter() {
        let Some(statements) = statements(&mut scev, root) else { continue };
        let budget = Budget::QUICK;
        for input in inputs(function, &budget) {
            let (values, iterations, touches, faults) = Default::default();
            let (scev, statements) = (&scev, &statements);
            let mut witness =
                Witness { scev, statements, tally, values, iterations, touches, faults };
            let outcome = run(Side::alone(function), &input, budget.fuel, &mut witness);
            if outcome.end.is_decisive() {
                let faults = witness.faults;
                assert!(faults.is_empty(), "{}\non {:?}\n{text}", faults[0], input.arguments);
            }
        }
    }
}

fn statements(scev: &mut Scev, root: Loop) -> Option<Statements> {
    let (nest, mut aliases) = (Nest::new(scev, root).ok()?, Aliases::default());
    let (mut ranges, mut pairs) = (Vec::new(), Vec::new());
    for (a, first) in nest.accesses.iter().enumerate() {
        let mut assumptions = Assumptions::default();
        ranges.push(nest.address_range(scev, first, &mut assumptions).map(|it| (it, assumptions)));
        for (b, second) in nest.accesses.iter().enumerate().skip(a) {
            // Runs that break `noalias` or `!tbaa` are not always seen to be undefined.
            if first.may_alias(second, scev.function, &mut aliases) {
                pairs.extend(
                    nest.dependence(scev, &mut aliases, first, second).map(|it| (a, b, it)),
                );
            }
        }
    }
    Some(Statements { nest, ranges, pairs })
}

struct Witness<'a> {
    scev: &'a Scev<'a>,
    statements: &'a Statements,
    tally: &'a mut Tally,
    values: Map<Value, Option<Int>>,
    iterations: Map<Loop, i64>,
    /// For each access, since the root was last entered.
    touches: Map<usize, Vec<Touch>>,
    faults: Vec<String>,
}

impl Observer for Witness<'_> {
    fn enter(&mut self, block: Block, edge: Option<Edge>) {
        let (Some(edge), loops, nest) = (edge, self.scev.loops, &self.statements.nest) else {
            return;
        };
        let left = nest.accesses.iter().enumerate();
        for (index, access) in left.filter(|it| self.scev.function.block_of(it.1.inst) == edge.from)
        {
            let around = loops.ancestors(Some(access.innermost));
            let inside = around.filter(|&id| loops.contains_loop(nest.root(), id));
            let mut iterations: Vec<i64> = inside.map(|id| self.iterations[&id]).collect();
            iterations.reverse();
            if let Some(address) = self.value(access.pointer).and_then(|it| it.to_u64()) {
                self.touches.entry(index).or_default().push(Touch { address, iterations });
            }
        }
        if loops.contains(nest.root(), edge.from) && !loops.contains(nest.root(), block) {
            self.judge_ranges();
            self.judge_pairs();
            self.touches.clear();
        }
        if let Some(id) = loops.headed_by(block) {
            let next = if loops.contains(id, edge.from) { self.iterations[&id] + 1 } else { 0 };
            self.iterations.insert(id, next);
        }
    }

    fn define(&mut self, value: Value, datum: &Datum) {
        let width = self.scev.width_of(self.scev.function.ty(value));
        let number = match datum {
            Datum::Bits(bits) => Some(bits.clone()),
            Datum::Pointer(pointer) => width.map(|width| Int::new(width, pointer.address)),
            _ => None,
        };
        self.values.insert(value, number);
    }
}

impl Witness<'_> {
    fn touches(&self, access: usize) -> &[Touch] {
        self.touches.get(&access).map_or(&[], |it| it)
    }

    fn judge_ranges(&mut self) {
        for (index, stated) in self.statements.ranges.iter().enumerate() {
            let Some((range, _)) = stated.as_ref().filter(|it| self.hold(&it.1)) else { continue };
            let Some((start, end)) = self.addresses(*range) else { continue };
            let size = self.statements.nest.accesses[index].size;
            self.tally.ranges += self.touches(index).len().min(1);
            if self.touches(index).iter().any(|it| it.address < start || it.address + size > end) {
                self.faults.push(format!("access {index} left its range"));
            }
        }
    }

    fn judge_pairs(&mut self) {
        let accesses = &self.statements.nest.accesses;
        for (a, b, dependence) in &self.statements.pairs {
            if !self.hold(&dependence.assumptions) {
                continue;
            }
            let (mut overlaps, mut fault) = (0, None);
            for first in self.touches(*a) {
                let overlapping = self.touches(*b).iter().filter(|second| {
                    first.address < second.address + accesses[*b].size
                        && second.address < first.address + accesses[*a].size
                });
                for second in overlapping {
                    overlaps += 1;
                    let actual = || first.iterations.iter().zip(&second.iterations);
                    let is_stated = dependence.vectors.iter().any(|vector| {
                        vector.iter().zip(actual()).all(|(&it, (from, to))| admits(it, to - from))
                    });
                    if !is_stated {
                        let (from, to) = (&first.iterations, &second.iterations);
                        fault = Some(format!("{a} on {from:?} met {b} on {to:?}: {dependence:?}"));
                    }
                }
            }
            self.faults.extend(fault);
            self.tally.overlaps += overlaps;
            let have_run = !self.touches(*a).is_empty() && !self.touches(*b).is_empty();
            self.tally.independent_pairs += usize::from(have_run && dependence.vectors.is_empty());
        }
    }

    fn hold(&self, assumptions: &Assumptions) -> bool {
        let holds = |assumption: &Condition| match *assumption {
            Condition::Compare(predicate, left, right) => {
                Some(predicate.holds(&self.evaluate(left)?, &self.evaluate(right)?))
            }
            Condition::NoOverlap(a, b) => {
                let (a, b) = (self.addresses(a)?, self.addresses(b)?);
                Some(a.1 <= b.0 || b.1 <= a.0)
            }
        };
        assumptions.as_slice().iter().all(|it| holds(it) == Some(true))
    }

    fn addresses(&self, range: Span) -> Option<(u64, u64)> {
        let [start, end] = [range.start, range.end].map(|it| self.evaluate(it)?.to_u64());
        start.zip(end).filter(|(start, end)| start <= end)
    }

    fn value(&self, value: Value) -> Option<Int> {
        self.values.get(&value).cloned().flatten()
    }

    fn evaluate(&self, expr: Expr) -> Option<Int> {
        let (node, width) = (self.scev.node(expr), self.scev.width(expr));
        let parts: Vec<Int> =
            node.operands().into_iter().map(|it| self.evaluate(it)).collect::<Option<_>>()?;
        match *node {
            Node::Constant(ref constant) => Some(constant.clone()),
            Node::Unknown(value) => self.value(value),
            Node::Truncate(_) => Some(parts[0].resize(width, Unsigned)),
            Node::Extend(signedness, _) => Some(parts[0].resize(width, signedness)),
            Node::Sum(_) => parts.into_iter().reduce(|a, b| a.add(&b)),
            Node::Product(_) => parts.into_iter().reduce(|a, b| a.mul(&b)),
            Node::Divide(Division::Quotient, ..) => parts[0].checked_div(&parts[1], Unsigned),
            Node::Divide(Division::Remainder, ..) => parts[0].checked_rem(&parts[1], Unsigned),
            Node::MinMax(kind, ..) => {
                let is_greater = parts[0].compare(&parts[1], kind.signedness()).is_gt();
                Some(parts[usize::from(is_greater != kind.is_max())].clone())
            }
            Node::Recurrence { id, .. } => {
                self.scev.as_affine(expr, id)?;
                Some(parts[0].add(&parts[1].mul(&Int::from_i64(width, self.iterations[&id]))))
            }
        }
    }
}

fn admits(stated: Distance, actual: i64) -> bool {
    let direction = match actual {
        1.. => Direction::Less,
        0 => Direction::Equal,
        _ => Direction::Greater,
    };
    stated.direction == direction && stated.exact.is_none_or(|exact| exact == actual)
}
