//! Watches a function run, and compares all that scalar evolution says of it with what happens.

use gyre_domtree::DomTree;
use gyre_interp::{Budget, Datum, Observer, Side, inputs, run};
use gyre_ir::Signedness::{self, Unsigned};
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, Block, Edge, Function, Inst, Int, Op, Position, Value};
use gyre_ir_text::Document;
use gyre_loopinfo::{Loop, LoopForest};
use gyre_scev::{
    Cache, Claim, Division, Effort, ExitCount, Expr, Interval, Node, ProgramPoint, Scev,
};

/// How much was put to the test.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) loops: usize,
    pub(crate) exact_counts: usize,
    pub(crate) decided_comparisons: usize,
    pub(crate) defined_runs: usize,
}

enum Statement {
    Equals(Expr),
    ExtendsTo(Expr, Signedness),
    Within(Interval, Signedness),
    Is(bool),
    NeverWraps(BinaryOp, Signedness),
}

struct LoopStatements {
    exits: Vec<(Block, ExitCount)>,
    most: Option<Int>,
    multiple: Option<u32>,
}

/// Checks the first function of `text`. An error says what was false.
pub(crate) fn check(text: &str, budget: &Budget, tally: &mut Tally) -> Result<(), String> {
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let (dominators, mut cache) = (DomTree::new(function), Cache::default());
    let loops = LoopForest::new(function, &dominators);
    let mut scev = Scev::new(function, &dominators, &loops, &mut cache);
    let of_loops: Map<_, _> =
        loops.iter().map(|id| (id, loop_statements(&mut scev, id, tally))).collect();
    let insts = function
        .blocks()
        .filter(|&it| dominators.is_reachable(it))
        .flat_map(|block| function.insts(block));
    let of_values: Map<_, _> =
        insts.map(|inst| (inst.value(), statements(&mut scev, inst, tally))).collect();
    for input in inputs(function, budget) {
        let (values, iterations, fault) = Default::default();
        let mut witness = Witness {
            scev: &scev,
            of_loops: &of_loops,
            of_values: &of_values,
            values,
            iterations,
            fault,
        };
        // Nothing is promised of a run that is undefined, or that might yet become so.
        if run(Side::alone(function), &input, budget.fuel, &mut witness).end.is_decisive() {
            tally.defined_runs += 1;
            witness.fault.map_or(Ok(()), |fault| {
                Err(format!("{fault}\non {:?}\n{text}", input.arguments))
            })?;
        }
    }
    Ok(())
}

fn loop_statements(scev: &mut Scev, id: Loop, tally: &mut Tally) -> LoopStatements {
    let counts = scev.counts(id);
    tally.loops += 1;
    tally.exact_counts += usize::from(counts.total.exact().is_some());
    LoopStatements {
        exits: counts.exits.clone(),
        most: counts.total.max().map(|count| scev.constant_max(id, count)),
        multiple: counts.total.exact().map(|count| scev.trip_multiple(id, count)),
    }
}

fn statements(scev: &mut Scev, inst: Inst, tally: &mut Tally) -> Vec<Statement> {
    let (function, point) = (scev.function, ProgramPoint::At(Position::Before(inst)));
    let Some(expr) = scev.expr(inst.value()) else { return Vec::new() };
    let mut all = vec![Statement::Equals(expr)];
    for signedness in Signedness::ALL {
        all.extend(scev.range(expr, signedness).map(|range| Statement::Within(range, signedness)));
        let wide =
            scev.extended(inst.value(), scev.width(expr) + 4, signedness, function.block_of(inst));
        all.extend(wide.map(|wide| Statement::ExtendsTo(wide, signedness)));
        if let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[left, right]) =
            (function.op(inst), function.operands(inst))
        {
            all.extend(
                scev.never_wraps(op, signedness, [left, right], point, Effort::Quick)
                    .then_some(Statement::NeverWraps(op, signedness)),
            );
        }
    }
    if let (Op::ICmp(predicate), &[left, right]) = (function.op(inst), function.operands(inst)) {
        let outcome = scev.decide(Claim::values(predicate, left, right), point);
        tally.decided_comparisons += usize::from(outcome.is_some());
        all.extend(outcome.map(Statement::Is));
    }
    all
}

struct Witness<'a> {
    scev: &'a Scev<'a>,
    of_loops: &'a Map<Loop, LoopStatements>,
    of_values: &'a Map<Value, Vec<Statement>>,
    /// The latest of each value, or `None` if that is not fully defined.
    values: Map<Value, Option<Int>>,
    iterations: Map<Loop, u64>,
    fault: Option<String>,
}

impl Witness<'_> {
    fn function(&self) -> &Function<'_> {
        self.scev.function
    }

    fn value(&self, value: Value) -> Option<Int> {
        self.function().as_int(value).cloned().or_else(|| self.values.get(&value)?.clone())
    }

    fn evaluate(&self, expr: Expr) -> Option<Int> {
        let (node, width) = (self.scev.node(expr), self.scev.width(expr));
        let mut operands = node.operands().into_iter().map(|operand| self.evaluate(operand));
        match *node {
            Node::Constant(ref constant) => Some(constant.clone()),
            Node::Unknown(value) => self.value(value),
            Node::Truncate(_) => Some(operands.next()??.resize(width, Unsigned)),
            Node::Extend(signedness, _) => Some(operands.next()??.resize(width, signedness)),
            Node::Sum(_) => operands.try_fold(Int::zero(width), |sum, it| Some(sum.add(&it?))),
            Node::Product(_) => {
                operands.try_fold(Int::one(width), |product, it| Some(product.mul(&it?)))
            }
            Node::Divide(kind, ..) => {
                let (dividend, divisor) = (operands.next()??, operands.next()??);
                let divisor = if divisor.is_zero() { Int::one(width) } else { divisor };
                if kind == Division::Quotient {
                    dividend.checked_div(&divisor, Unsigned)
                } else {
                    dividend.checked_rem(&divisor, Unsigned)
                }
            }
            Node::MinMax(kind, ..) => {
                let (left, right) = (operands.next()??, operands.next()??);
                Some(if left.compare(&right, kind.signedness()).is_gt() == kind.is_max() {
                    left
                } else {
                    right
                })
            }
            Node::Recurrence { id, .. } => self.evaluate_recurrence(expr, id),
        }
    }

    fn evaluate_recurrence(&self, mut rest: Expr, id: Loop) -> Option<Int> {
        let (number, width) = (i128::from(self.iterations[&id]), self.scev.width(rest));
        let (mut sum, mut binomial) = (Int::zero(width), 1i128);
        for degree in 0.. {
            let is_last = !self.scev.is_recurrence_of(rest, id);
            let operands = self.scev.node(rest).operands();
            sum = sum.add(
                &self
                    .evaluate(if is_last { rest } else { operands[0] })?
                    .mul(&Int::from_i128(width, binomial)),
            );
            if is_last {
                break;
            }
            (rest, binomial) = (operands[1], binomial.checked_mul(number - degree)? / (degree + 1));
        }
        Some(sum)
    }

    fn spell(&self, expr: Expr) -> String {
        let names = gyre_ir_text::Names::new(self.function());
        self.scev
            .spell(expr, &|value| names.value(self.function(), value), &|block| names.block(block))
    }

    /// An error says what was stated. Where a part of it is poison, nothing is.
    fn judge(&self, inst: Inst, actual: &Int, statement: &Statement) -> Option<Result<(), String>> {
        let expect =
            |holds: bool, claim: &dyn Fn() -> String| Some(holds.then_some(()).ok_or_else(claim));
        match *statement {
            Statement::Equals(expr) => {
                expect(self.evaluate(expr)? == *actual, &|| self.spell(expr))
            }
            Statement::ExtendsTo(expr, signedness) => expect(
                self.evaluate(expr)? == actual.resize(self.scev.width(expr), signedness),
                &|| self.spell(expr),
            ),
            Statement::Within(range, signedness) => {
                expect((range.low..=range.high).contains(&actual.to_i128(signedness)?), &|| {
                    format!("{signedness:?} {range:?}")
                })
            }
            Statement::Is(outcome) => expect(actual.is_one() == outcome, &|| outcome.to_string()),
            Statement::NeverWraps(op, signedness) => {
                let [left, right] =
                    [0, 1].map(|index| self.value(self.function().operands(inst)[index]));
                let checked = match op {
                    BinaryOp::Add => Int::checked_add,
                    BinaryOp::Sub => Int::checked_sub,
                    _ => Int::checked_mul,
                };
                expect(checked(&left?, &right?, signedness).is_some(), &|| {
                    format!("no {signedness:?} wrap")
                })
            }
        }
    }

    fn judge_edge(&self, id: Loop, edge: Edge) -> Option<String> {
        let (statements, now) = (&self.of_loops[&id], i128::from(self.iterations[&id]));
        let (target, loops) = (self.function().target(edge), self.scev.loops);
        let leaves = !loops.contains(id, target);
        if target == loops.header(id)
            && statements.most.as_ref().is_some_and(|most| most.to_i128(Unsigned) <= Some(now))
        {
            return Some(format!("went past its constant maximum {:?}", statements.most));
        }
        if leaves
            && statements.multiple.is_some_and(|multiple| (now + 1) % i128::from(multiple) != 0)
        {
            return Some(format!(
                "left on iteration {now}, with a trip multiple of {:?}",
                statements.multiple
            ));
        }
        let count = statements.exits.iter().find(|exit| exit.0 == edge.from)?.1;
        let is_right = match count {
            ExitCount::Unknown => true,
            ExitCount::Never => !leaves,
            ExitCount::Exactly(count) => {
                leaves == (self.evaluate(count)?.to_i128(Unsigned)? == now)
            }
            ExitCount::AtMost(count) => leaves || now < self.evaluate(count)?.to_i128(Unsigned)?,
        };
        (!is_right).then(|| {
            format!(
                "leaves={leaves} on iteration {now}, but {count:?} {:?}",
                count.max().map(|it| self.spell(it))
            )
        })
    }
}

impl Observer for Witness<'_> {
    fn enter(&mut self, block: Block, edge: Option<Edge>) {
        let (loops, Some(edge)) = (self.scev.loops, edge) else { return };
        let fault =
            loops.ancestors(loops.loop_of(edge.from)).find_map(|id| self.judge_edge(id, edge));
        self.fault = self.fault.take().or(fault.map(|fault| format!("{:?} {fault}", edge.from)));
        if let Some(id) = loops.headed_by(block) {
            let next = if loops.contains(id, edge.from) { self.iterations[&id] + 1 } else { 0 };
            self.iterations.insert(id, next);
        }
    }

    fn define(&mut self, value: Value, datum: &Datum) {
        let actual = match datum {
            Datum::Bits(bits) => Some(bits.clone()),
            Datum::Pointer(pointer) => self
                .scev
                .width_of(self.function().ty(value))
                .map(|width| Int::new(width, pointer.address)),
            _ => None,
        };
        self.values.insert(value, actual.clone());
        let (Some(inst), Some(actual), None) =
            (self.function().as_inst(value), actual, &self.fault)
        else {
            return;
        };
        let mut verdicts =
            self.of_values[&value].iter().filter_map(|it| self.judge(inst, &actual, it));
        let stated = verdicts.find_map(Result::err);
        self.fault = stated.map(|stated| {
            format!(
                "`{}` is {actual}, not {stated}",
                gyre_ir_text::inst_text(self.function(), inst)
            )
        });
    }
}
