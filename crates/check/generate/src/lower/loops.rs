//! Loops: their counters, steps and tests.

use std::fmt;

use super::Lowering;
use super::values::INDEX;
use crate::graph::{BlockId, VariableId};
use crate::program::{
    Array, Bound, InductionType, Loop, Operator, Predicate, Relation, Shape, Sign, Step, Test,
    Unrolling, Width, WrapFlags,
};

#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub(super) variable: VariableId,
    pub(super) ty: InductionType,
}

/// What a loop's body and latches need to know of it.
#[derive(Clone)]
pub(super) struct OpenLoop {
    pub(super) counter: Induction,
    header: BlockId,
    pub(super) latch: BlockId,
    pub(super) exit: BlockId,
    shape: Shape,
    step: Step,
    test: Test,
    /// The step's amount, as an integer.
    amount: String,
    /// The bound in the counter's type, unless it moves.
    bound: String,
    /// What its back edges carry.
    attachments: String,
}

impl InductionType {
    /// The integer type that starts, steps and bounds are worked out in.
    pub(super) fn width(self) -> Width {
        match self {
            Self::Integer(width) => width,
            Self::Pointer => INDEX,
            Self::Float => Width(32),
        }
    }
}

impl fmt::Display for InductionType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(width) => width.fmt(f),
            Self::Pointer => f.write_str("ptr"),
            Self::Float => f.write_str("double"),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn whole_loop(&mut self, description: &Loop) {
        let open = self.prepare(description);
        let middle = self.graph.block("middle");
        if description.shape == Shape::Guarded {
            self.test_and_go_on(&open, "preheader");
        }
        match &description.side_entry {
            Some(comparison) => {
                let condition = self.comparison(comparison);
                self.graph.branch(&condition, [middle, open.header], "");
                self.graph.start(open.header);
            }
            None => self.graph.fall_into(open.header),
        }
        self.open.push(open.clone());
        if description.shape == Shape::Top {
            self.test_and_go_on(&open, "body");
        }
        let (first, second) = description.body.split_at(description.body.len() / 2);
        self.statements(first);
        if description.shape == Shape::Middle {
            self.test_and_go_on(&open, "body");
        }
        self.start_if_targeted(middle);
        self.statements(second);
        self.start_if_targeted(open.latch);
        self.latch(&open);
        self.open.pop();
        self.finished.push(open.counter);
        self.graph.start(open.exit);
    }

    /// Computes what is fixed before the loop, and sets the counter.
    fn prepare(&mut self, description: &Loop) -> OpenLoop {
        let Loop { counter: ty, step, shape, ref test, .. } = *description;
        let width = ty.width();
        let [start, amount] = [description.start, step.amount].map(|it| self.operand(it, width));
        let toward = if step.operator == Operator::Sub { Operator::Sub } else { Operator::Add };
        let bound = match test.bound {
            Bound::Steps(count) => {
                let count = width.wrap(count.into()).to_string();
                let span = self.fold(Operator::Mul, width, &amount, &count);
                self.fold(toward, width, &start, &span)
            }
            Bound::Span(span) => {
                let span = self.operand(span, width);
                let toward = if goes_down(step, &amount) { Operator::Sub } else { Operator::Add };
                self.fold(toward, width, &start, &span)
            }
            Bound::Fixed(bound) => self.operand(bound, width),
            Bound::Moving(_) => "0".into(),
        };
        let [start, bound] = [start, bound].map(|value| self.in_counter_type(ty, value));
        let name = format!("i{}", self.open.len() + self.finished.len());
        let initial = match ty {
            InductionType::Integer(_) => "0".into(),
            InductionType::Pointer => self.array(Array::Global),
            InductionType::Float => "0.0".into(),
        };
        let counter = Induction { variable: self.graph.variable(name, ty, &initial), ty };
        self.graph.write(counter.variable, start);
        let [header, latch, exit] = ["header", "latch", "exit"].map(|it| self.graph.block(it));
        let (test, attachments) = (test.clone(), self.loop_id(description));
        OpenLoop { counter, header, latch, exit, shape, step, test, amount, bound, attachments }
    }

    /// A sum, difference or product, which is a constant if its operands are.
    fn fold(&mut self, operator: Operator, width: Width, left: &str, right: &str) -> String {
        let result = match (operator, left.parse::<i64>(), right.parse()) {
            (Operator::Add, Ok(left), Ok(right)) => left.wrapping_add(right),
            (Operator::Sub, Ok(left), Ok(right)) => left.wrapping_sub(right),
            (Operator::Mul, Ok(left), Ok(right)) => left.wrapping_mul(right),
            (Operator::Add, Ok(0), _) => return right.to_owned(),
            _ => return self.binary((operator, WrapFlags::None), width, left, right),
        };
        width.wrap(result).to_string()
    }

    fn in_counter_type(&mut self, ty: InductionType, integer: String) -> String {
        match ty {
            InductionType::Integer(_) => integer,
            InductionType::Pointer => {
                let base = self.array(Array::Global);
                self.element(&base, &integer, false)
            }
            InductionType::Float if integer.parse::<i64>().is_ok() => integer + ".0",
            InductionType::Float => {
                self.graph.compute(format!("sitofp {} {integer} to double", ty.width()))
            }
        }
    }

    fn loop_id(&mut self, description: &Loop) -> String {
        let pragma = description.pragma.map(|pragma| match pragma {
            Unrolling::Count(count) => format!("unroll.count\", i32 {count}"),
            Unrolling::Full => "unroll.full\"".into(),
            Unrolling::Enable => "unroll.enable\"".into(),
            Unrolling::Disable => "unroll.disable\"".into(),
        });
        let progress = description.must_progress.then(|| "mustprogress\"".to_owned());
        let properties: Vec<_> = (progress.into_iter().chain(pragma))
            .map(|property| self.module.node(|_| format!("!{{!\"llvm.loop.{property}}}")))
            .collect();
        if properties.is_empty() {
            return String::new();
        }
        let id = self.module.node(|own| format!("distinct !{{{own}, {}}}", properties.join(", ")));
        format!(", !llvm.loop {id}")
    }

    /// Ends an iteration, and with it the current block.
    pub(super) fn latch(&mut self, open: &OpenLoop) {
        if open.shape == Shape::BeforeLatch {
            self.test_and_go_on(open, "step");
        }
        let old = self.graph.read(open.counter.variable);
        let new = self.step(open, &old);
        self.graph.write(open.counter.variable, new.clone());
        match open.shape {
            Shape::Bottom | Shape::Guarded => self.test(open, &new, open.header),
            Shape::BottomBeforeStep => self.test(open, &old, open.header),
            _ => self.graph.jump(open.header, &open.attachments),
        }
    }

    fn step(&mut self, open: &OpenLoop, old: &str) -> String {
        let (Step { operator, wrap_flags, check, .. }, amount) = (open.step, &open.amount);
        // A negative step nearly always breaks `nuw`, so it has that flag only on its own.
        let is_negative = amount.starts_with('-');
        let wrap_flags = if is_negative && wrap_flags == WrapFlags::Both {
            WrapFlags::Signed
        } else {
            wrap_flags
        };
        let name = if operator == Operator::Sub { "sub" } else { "add" };
        match (open.counter.ty, check) {
            (InductionType::Integer(width), Some((sign, jump))) => {
                let pair = format!("{{ {width}, i1 }}");
                let callee = format!("{pair} @llvm.{sign}{name}.with.overflow.{width}");
                self.module.declare(format!("declare {callee}({width}, {width})"));
                let both = format!("call {callee}({width} {old}, {width} {amount})");
                let both = self.graph.compute(both);
                let [new, overflows] = [0, 1].map(|field| {
                    self.graph.compute(format!("extractvalue {pair} {both}, {field}"))
                });
                self.jump_when(&overflows, true, jump);
                new
            }
            (InductionType::Integer(width), None) => {
                self.binary((operator, wrap_flags), width, old, amount)
            }
            (InductionType::Pointer, _) => {
                let toward = if operator == Operator::Sub { operator } else { Operator::Add };
                let amount = self.fold(toward, INDEX, "0", amount);
                self.element(old, &amount, wrap_flags != WrapFlags::None)
            }
            (InductionType::Float, _) => {
                let amount = self.in_counter_type(InductionType::Float, amount.clone());
                self.graph.compute(format!("f{name} double {old}, {amount}"))
            }
        }
    }

    /// Tests the counter as it is, and starts the block where the loop goes on.
    fn test_and_go_on(&mut self, open: &OpenLoop, role: &str) {
        let (value, next) = (self.graph.read(open.counter.variable), self.graph.block(role));
        self.test(open, &value, next);
        self.graph.start(next);
    }

    fn test(&mut self, open: &OpenLoop, value: &str, stay: BlockId) {
        let (test, ty) = (&open.test, open.counter.ty);
        let mut attachments = if stay == open.header { &open.attachments } else { "" }.to_owned();
        let value = &match (ty, test.offset) {
            (InductionType::Integer(width), Some((offset, wrap_flags))) => {
                self.binary((Operator::Add, wrap_flags), width, value, &offset.to_string())
            }
            _ => value.to_owned(),
        };
        let bound = match test.bound {
            Bound::Moving(bound) => {
                let bound = self.operand(bound, ty.width());
                self.in_counter_type(ty, bound)
            }
            _ => open.bound.clone(),
        };
        if matches!(test.relation, Relation::Switch) && bound.parse::<i64>().is_ok() {
            let [stay, exit] = [stay, open.exit].map(|block| self.graph.edge(block));
            let switch = format!("switch {ty} {value}, {stay} [ {ty} {bound}, {exit} ]");
            return self.graph.emit(switch + &attachments);
        }
        let condition = self.compare_counter(open, value, &bound);
        let condition = self.connect(condition, &test.second);
        if let Some(weights) = test.weights {
            let [yes, no] = ordered(weights.into(), test.is_inverted);
            let node =
                self.module.node(|_| format!("!{{!\"branch_weights\", i32 {yes}, i32 {no}}}"));
            attachments += &format!(", !prof {node}");
        }
        self.graph.branch(&condition, ordered([stay, open.exit], test.is_inverted), &attachments);
    }

    fn compare_counter(&mut self, open: &OpenLoop, value: &str, bound: &str) -> String {
        let (test, ty) = (&open.test, open.counter.ty);
        let toward = |up| if goes_down(open.step, &open.amount) { swapped(up) } else { up };
        let stays = match test.relation {
            Relation::Before(Sign::Unsigned) => toward(Predicate::Ult),
            Relation::Before(Sign::Signed) => toward(Predicate::Slt),
            Relation::UpTo(Sign::Unsigned) => toward(Predicate::Ule),
            Relation::UpTo(Sign::Signed) => toward(Predicate::Sle),
            Relation::Exactly(predicate) => predicate,
            Relation::Switch => Predicate::Ne,
        };
        let predicate = if test.is_inverted { inverted(stays) } else { stays };
        let predicate = if test.is_swapped { swapped(predicate) } else { predicate }.to_string();
        let [left, right] = ordered([value, bound], test.is_swapped);
        let compare = match ty {
            InductionType::Float => format!("fcmp o{}", predicate.trim_start_matches(['u', 's'])),
            _ => format!("icmp {predicate}"),
        };
        self.graph.compute(format!("{compare} {ty} {left}, {right}"))
    }
}

/// The direction in which a step is likely to move the counter.
fn goes_down(step: Step, amount: &str) -> bool {
    match step.operator {
        Operator::Add => amount.starts_with('-'),
        Operator::Sub => !amount.starts_with('-'),
        Operator::Mul | Operator::Shl => false,
        _ => true,
    }
}

fn ordered<T>([first, second]: [T; 2], is_reversed: bool) -> [T; 2] {
    if is_reversed { [second, first] } else { [first, second] }
}

fn swapped(predicate: Predicate) -> Predicate {
    use Predicate::*;
    partner(predicate, &[(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)])
}

fn inverted(predicate: Predicate) -> Predicate {
    use Predicate::*;
    partner(predicate, &[(Eq, Ne), (Ult, Uge), (Ule, Ugt), (Slt, Sge), (Sle, Sgt)])
}

fn partner(predicate: Predicate, pairs: &[(Predicate, Predicate)]) -> Predicate {
    let mut both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways.find(|pair| pair.0 == predicate).map_or(predicate, |pair| pair.1)
}
