//! Drops the cases that a `switch` does not need, and turns a simple one into a branch.

mod chain;
mod lookup;

use gyre_edit::{BranchWeights, Edit};
use gyre_fold::{known_bits, known_range};
use gyre_ir::{
    BinaryOp, Block, Edge, Function, Int, IntPredicate, Intrinsic, Op, Signedness, Type, Value,
};
use gyre_pass::Statistic;
use smallvec::{SmallVec, smallvec};

use crate::NAME;
use crate::emit::{Destination, condition};
use crate::sweep::Sweeper;
use crate::unreachable::is_unreachable;

static PRUNED: Statistic = Statistic { pass: NAME, description: "Switch cases removed" };
static BRANCHED: Statistic = Statistic { pass: NAME, description: "Switches turned into branches" };

/// The value for which a `switch` takes `edge`, which is not its default.
fn case_value<'f>(function: &'f Function, edge: Edge) -> &'f Int {
    let case = function.operands(function.terminator(edge.from))[edge.index as usize];
    function.as_int(case).expect("a case is an integer")
}

fn cases(function: &Function, block: Block) -> impl Iterator<Item = Edge> + Clone + use<> {
    function.edges_from(block).skip(1)
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn simplify_switch(&mut self, block: Block) -> bool {
        self.prune_cases(block)
            || self.switch_on_select(block)
            || self.switch_on_order(block)
            || self.chain_to_switch(block)
            || self.switch_to_branch(block)
            || self.options.builds_lookups && self.switch_to_lookup(block)
    }

    /// Removes the cases that cannot be taken or do as the default does, and a default that cannot.
    fn prune_cases(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let (subject, default) = (condition(function, block), function.successors(block)[0]);
        let (Some(bits), Some(range)) =
            (known_bits(function, subject), known_range(function, subject))
        else {
            return false;
        };
        let is_needless = |function: &Function, edge| {
            let (value, target) = (case_value(function, edge), function.target(edge));
            target == default
                || is_unreachable(function, target)
                || !bits.contains(value)
                || !range.contains(value)
        };
        let count = cases(function, block).filter(|&it| is_needless(function, it)).count();
        if count > 0 {
            self.work.release_successors(function, block);
            self.edit.remove_cases(block, is_needless);
            self.context.count(&PRUNED, count);
            return true;
        }
        let unknown_bits = bits.width() - bits.zeros().or(bits.ones()).count_ones();
        let span = |sign| range.max(sign).sub(&range.min(sign)).to_u64()?.checked_add(1);
        let limits =
            [1u64.checked_shl(unknown_bits), span(Signedness::Unsigned), span(Signedness::Signed)];
        let is_covered = limits.contains(&Some(function.successors(block).len() as u64 - 1));
        if !is_covered || is_unreachable(function, default) {
            return false;
        }
        let dead_end = self.new_block(block, ".default", None);
        self.edit.redirect(Edge::new(block, 0), dead_end, |_, _| unreachable!("it has no phis"));
        self.work.released.push(default);
        true
    }

    /// A switch on a choice of two constants is a branch on what chooses.
    fn switch_on_select(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let Some((Op::Select, &[test, yes, no])) = function.as_op(condition(function, block))
        else {
            return false;
        };
        let [Some(yes), Some(no)] = [yes, no].map(|it| function.edge_for(block, it)) else {
            return false;
        };
        // A branch on `undef` is undefined behaviour, and so was the switch unless both were equal.
        if function.target(yes) == function.target(no) {
            self.fold_to(yes);
        } else {
            self.switch_becomes_branch(test, [yes, no]);
        }
        true
    }

    /// A switch on a three-way comparison is a branch on `>`, and then one on `<`.
    fn switch_on_order(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let order = condition(function, block);
        let Some(call) = function.as_inst(order).and_then(|it| function.as_call(it)) else {
            return false;
        };
        let (less, &[left, right]) = (
            match call.intrinsic() {
                Some(Intrinsic::UCmp) => IntPredicate::Ult,
                Some(Intrinsic::SCmp) => IntPredicate::Slt,
                _ => return false,
            },
            call.arguments(),
        ) else {
            return false;
        };
        let is_latch = self.work.is_latch(function, block);
        if is_latch || !function.has_one_use(order) || BranchWeights::of(function, block).is_some()
        {
            return false;
        }
        let [below, equal, above] = [-1, 0, 1].map(|outcome| {
            let mut cases = cases(function, block);
            let edge = cases.find(|&it| case_value(function, it).to_i64() == Some(outcome));
            Destination::of(function, edge.unwrap_or(Edge::new(block, 0)))
        });
        let rest = self.new_block(block, ".order", None);
        let is_less = self.emit(rest, Op::ICmp(less), Type::I1, &[left, right]);
        self.branch(rest, is_less, [below, equal], None);
        let is_greater = self.emit(block, Op::ICmp(less.swapped()), Type::I1, &[left, right]);
        self.branch(block, is_greater, [above, Destination::without_phis(rest)], None);
        self.context.count(&BRANCHED, 1);
        true
    }

    /// For a switch with two destinations, one of them for a single value or a range.
    fn switch_to_branch(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let has_default = !is_unreachable(function, function.successors(block)[0]);
        let mut edges = function.edges_from(block).skip(usize::from(!has_default));
        let Some(first) = edges.next() else { return false };
        let Some(second) = edges.find(|&it| function.target(it) != function.target(first)) else {
            self.fold_to(first);
            return true;
        };
        if !edges.all(|it| {
            [first, second].iter().any(|&known| function.target(known) == function.target(it))
        }) {
            return false;
        }
        let tested = [(second, first), (first, second)]
            .into_iter()
            .filter(|it| it.0.index > 0)
            .find_map(|(yes, no)| {
                let (low, count) = run_of_cases(function, yes)?;
                (count == 1 || self.options.compares_ranges).then_some((low, count, [yes, no]))
            });
        let Some((low, count, edges)) = tested else { return false };
        let (subject, width) = (condition(function, block), low.width());
        let test = if count == 1 {
            self.compare(block, IntPredicate::Eq, subject, low)
        } else {
            let offset = self.offset_from(block, subject, &low);
            self.compare(block, IntPredicate::Ult, offset, Int::new(width, count))
        };
        self.switch_becomes_branch(test, edges);
        true
    }

    /// `subject - low`
    fn offset_from(&mut self, block: Block, subject: Value, low: &Int) -> Value {
        let (ty, negated) = (self.edit.function().ty(subject), self.int(low.neg()));
        self.emit(block, Op::Binary(BinaryOp::Add), ty, &[subject, negated])
    }

    fn switch_becomes_branch(&mut self, test: Value, edges: [Edge; 2]) {
        let (function, block) = (self.edit.function(), edges[0].from);
        let profile = BranchWeights::of(function, block).map(|old| {
            let [yes, no] = edges.map(|edge| {
                let all = function.successors(block).iter().zip(&old.weights);
                all.filter(|it| *it.0 == function.target(edge)).map(|it| it.1).sum()
            });
            BranchWeights { weights: smallvec![yes, no], ..old }
        });
        self.branch(block, test, edges.map(|it| Destination::of(function, it)), profile);
        self.context.count(&BRANCHED, 1);
    }
}

/// The least value and the number of the cases that lead where `edge` does, if they are consecutive
/// and some value is left out.
fn run_of_cases(function: &Function, edge: Edge) -> Option<(Int, u64)> {
    let alike =
        cases(function, edge.from).filter(|&it| function.target(it) == function.target(edge));
    let values: SmallVec<[&Int; 8]> = alike.map(|it| case_value(function, it)).collect();
    let count = values.len() as u64;
    if 1u64.checked_shl(values[0].width()) == Some(count) {
        return None;
    }
    Signedness::ALL.into_iter().find_map(|sign| {
        let low = values.iter().min_by(|a, b| a.compare(b, sign))?;
        let high = values.iter().max_by(|a, b| a.compare(b, sign))?;
        (high.sub(low).to_u64() == Some(count - 1)).then(|| (Int::clone(low), count))
    })
}
