//! Operands, conditions, addresses and expressions.

use super::Lowering;
use super::loops::Induction;
use super::slots::CELLS;
use crate::graph::VariableId;
use crate::program::{
    Argument, Array, Comparison, Condition, Connective, Conversion, Distance, Element, Expression,
    InductionType, Leaf, Operand, Operator, Sign, Width, WrapFlags,
};

/// The type of indices.
pub(super) const INDEX: Width = Width(64);

/// The element of `items` at a distance from the last.
pub(crate) fn nearest<T>(items: &[T], distance: Distance) -> Option<&T> {
    items.iter().rev().cycle().nth(distance.0)
}

impl Lowering<'_> {
    fn counter(&self, leaf: Leaf) -> Option<Induction> {
        let open = |distance| nearest(&self.open, distance).map(|it| it.counter);
        let finished = |distance| nearest(&self.finished, distance).copied();
        match leaf {
            Leaf::Induction(distance) => open(distance).or_else(|| finished(distance)),
            Leaf::Finished(distance) => finished(distance).or_else(|| open(distance)),
            _ => None,
        }
    }

    /// The type that a leaf has before any conversion.
    pub(super) fn width_of(&self, leaf: Leaf) -> Width {
        match (leaf, self.counter(leaf)) {
            (_, Some(counter)) => counter.ty.width(),
            (Leaf::Argument(Argument::A) | Leaf::Induction(_) | Leaf::Finished(_), _) => Width(4),
            (Leaf::Argument(Argument::B), _) => Width(8),
            _ => self.width,
        }
    }

    pub(super) fn operand(&mut self, Operand(leaf, conversion): Operand, to: Width) -> String {
        let value = match (leaf, self.counter(leaf)) {
            (_, Some(counter)) => self.counter_as_integer(counter),
            (Leaf::Number(number), _) => return number.at(to).to_string(),
            (Leaf::Poison, _) => return "poison".into(),
            (Leaf::Variable(slot), _) => self.graph.read(self.variables[slot as usize]),
            (Leaf::Argument(Argument::B), _) => "%b".into(),
            (Leaf::Argument(Argument::C), _) => "%c".into(),
            // The first argument stands in for a counter before any loop has begun.
            (Leaf::Argument(Argument::A) | Leaf::Induction(_) | Leaf::Finished(_), _) => {
                "%a".into()
            }
        };
        self.convert(value, self.width_of(leaf), conversion, to)
    }

    fn convert(&mut self, value: String, from: Width, how: Conversion, to: Width) -> String {
        let cast = match (from < to, how.sign, how.is_flagged) {
            _ if from == to => return value,
            (true, Sign::Signed, _) => "sext",
            (true, Sign::Unsigned, false) => "zext",
            (true, Sign::Unsigned, true) => "zext nneg",
            (false, _, false) => "trunc",
            (false, Sign::Signed, true) => "trunc nsw",
            (false, Sign::Unsigned, true) => "trunc nuw",
        };
        self.graph.compute(format!("{cast} {from} {value} to {to}"))
    }

    fn counter_as_integer(&mut self, counter: Induction) -> String {
        let (value, width) = (self.graph.read(counter.variable), counter.ty.width());
        match counter.ty {
            InductionType::Integer(_) => value,
            InductionType::Float => self.graph.compute(format!("fptosi double {value} to {width}")),
            InductionType::Pointer => {
                let base = self.array(Array::Global);
                let [at, base] = [value, base]
                    .map(|it| self.graph.compute(format!("ptrtoint ptr {it} to {width}")));
                self.graph.compute(format!("sub {width} {at}, {base}"))
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        (operator, wrap_flags): (Operator, WrapFlags),
        width: Width,
        left: &str,
        right: &str,
    ) -> String {
        use Operator::*;
        let flags = match (operator, wrap_flags) {
            (UMin | UMax | SMin | SMax, _) => {
                let callee = format!("{width} @llvm.{operator}.{width}");
                self.module.declare(format!("declare {callee}({width}, {width})"));
                return self
                    .graph
                    .compute(format!("call {callee}({width} {left}, {width} {right})"));
            }
            (_, WrapFlags::None) | (And | Xor | URem | SRem, _) => "",
            (Add | Sub | Mul | Shl, WrapFlags::Signed) => " nsw",
            (Add | Sub | Mul | Shl, WrapFlags::Unsigned) => " nuw",
            (Add | Sub | Mul | Shl, WrapFlags::Both) => " nuw nsw",
            (LShr | AShr | UDiv | SDiv, _) => " exact",
            (Or, _) => " disjoint",
        };
        self.graph.compute(format!("{operator}{flags} {width} {left}, {right}"))
    }

    pub(super) fn comparison(&mut self, comparison: &Comparison) -> String {
        let Comparison { predicate, left, right, width, is_same_sign } = *comparison;
        let width = width.unwrap_or(self.width_of(left.0));
        let [left, right] = [left, right].map(|operand| self.operand(operand, width));
        let flag = if is_same_sign { " samesign" } else { "" };
        self.graph.compute(format!("icmp{flag} {predicate} {width} {left}, {right}"))
    }

    pub(super) fn connect(
        &mut self,
        first: String,
        second: &Option<(Connective, Comparison)>,
    ) -> String {
        let Some((connective, second)) = second else { return first };
        let second = self.comparison(second);
        self.graph.compute(match connective {
            Connective::And => format!("and i1 {first}, {second}"),
            Connective::Or => format!("or i1 {first}, {second}"),
            Connective::SelectAnd => format!("select i1 {first}, i1 {second}, i1 false"),
            Connective::SelectOr => format!("select i1 {first}, i1 true, i1 {second}"),
        })
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> String {
        let first = self.comparison(&condition.first);
        self.connect(first, &condition.second)
    }

    /// The address of an array's element zero.
    pub(super) fn array(&mut self, array: Array) -> String {
        let width = self.width;
        match array {
            Array::Argument => "%p".into(),
            Array::Stack(slot) => self.slot(slot),
            Array::Global => {
                // Any index of eight bits is in bounds, however it is extended.
                self.module.declare(format!("@cells = global [400 x {width}] zeroinitializer"));
                format!("getelementptr inbounds ({width}, ptr @cells, i64 128)")
            }
            Array::Table => {
                let cell = |index: i64| format!("{width} {}", width.wrap((index * 7 + 3) % 11 - 2));
                let cells = (0..16).map(cell).collect::<Vec<_>>().join(", ");
                self.module.declare(format!("@table = constant [16 x {width}] [{cells}]"));
                "@table".into()
            }
        }
    }

    pub(super) fn element(&mut self, base: &str, index: &str, is_inbounds: bool) -> String {
        let (flag, width) = (if is_inbounds { " inbounds" } else { "" }, self.width);
        self.graph.compute(format!("getelementptr{flag} {width}, ptr {base}, {INDEX} {index}"))
    }

    pub(super) fn address(&mut self, element: &Element) -> String {
        let Operand(leaf, conversion) = element.index;
        if let Some(Induction { variable, ty: InductionType::Pointer }) = self.counter(leaf) {
            return self.graph.read(variable);
        }
        let width = if matches!(leaf, Leaf::Number(_)) { INDEX } else { self.width_of(leaf) };
        let mut index = self.operand(element.index, width);
        if let Some((offset, wrap_flags)) = element.offset {
            index = self.binary((Operator::Add, wrap_flags), width, &index, &offset.to_string());
        }
        index = self.convert(index, width, conversion, INDEX);
        if element.is_masked && !index.parse().is_ok_and(|index: u32| index < CELLS) {
            index = self.graph.compute(format!("and {INDEX} {index}, {}", CELLS - 1));
        }
        let base = self.array(element.array);
        self.element(&base, &index, element.is_inbounds)
    }

    /// The new value of `target`.
    pub(super) fn expression(&mut self, target: VariableId, expression: &Expression) -> String {
        let width = self.width;
        match *expression {
            Expression::Copy(operand) => self.operand(operand, width),
            Expression::Update(operator, wrap_flags, right) => {
                let (left, right) = (self.graph.read(target), self.operand(right, width));
                self.binary((operator, wrap_flags), width, &left, &right)
            }
            Expression::Binary(operator, wrap_flags, left, right) => {
                let [left, right] = [left, right].map(|operand| self.operand(operand, width));
                self.binary((operator, wrap_flags), width, &left, &right)
            }
            Expression::Count(ref condition, wrap_flags) => {
                let (condition, old) = (self.condition(condition), self.graph.read(target));
                let amount = self.graph.compute(format!("zext i1 {condition} to {width}"));
                self.binary((Operator::Add, wrap_flags), width, &old, &amount)
            }
            Expression::Select(ref condition, yes, no) => {
                let condition = self.condition(condition);
                let [yes, no] = [yes, no].map(|operand| self.operand(operand, width));
                self.graph.compute(format!("select i1 {condition}, {width} {yes}, {width} {no}"))
            }
            Expression::Freeze(operand) => {
                let value = self.operand(operand, width);
                self.graph.compute(format!("freeze {width} {value}"))
            }
            Expression::Load(ref element) => {
                let address = self.address(element);
                self.graph.compute(format!("load {width}, ptr {address}"))
            }
            Expression::Input => {
                self.module.declare(format!("declare {width} @input()"));
                self.graph.compute(format!("call {width} @input()"))
            }
        }
    }
}
