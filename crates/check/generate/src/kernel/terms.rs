//! The subscripts and arithmetic of a kernel.

use std::fmt;

use super::{Arithmetic, Extent, Failure, Lowering, Reference, Scalar, Term};
use crate::lower::nearest;
use crate::program::{Distance, Number, Width};

impl Scalar {
    pub(super) fn constant(self, number: Number) -> String {
        match self {
            Self::Integer(width) => number.at(width).to_string(),
            // Every integer of 24 bits is exact in a `float`.
            Self::Float { .. } => format!("{}.0", number.at(Width(24))),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(width) => width.fmt(f),
            Self::Float { is_double: true, .. } => f.write_str("double"),
            Self::Float { is_double: false, .. } => f.write_str("float"),
        }
    }
}

impl Lowering {
    /// The induction variable of a loop around this place, or zero outside any.
    fn induction(&mut self, distance: Distance) -> String {
        match nearest(&self.open, distance) {
            Some(open) => self.graph.read(open.induction),
            None => "0".into(),
        }
    }

    pub(super) fn extent(&mut self, extent: Extent) -> String {
        match extent {
            Extent::Constant(number) => number.to_string(),
            Extent::N => "%n".into(),
            Extent::M => "%m".into(),
            Extent::Outer(offset) => {
                let outer = self.induction(Distance(0));
                self.add_indices(outer, offset.to_string())
            }
        }
    }

    fn add_indices(&mut self, left: String, right: String) -> String {
        match (&*left, &*right) {
            ("0", _) => right,
            (_, "0") => left,
            _ => self.graph.compute(format!("add nsw {} {left}, {right}", self.index)),
        }
    }

    pub(super) fn address(&mut self, reference: &Reference) -> String {
        let (index, mut subscript) = (self.index, "0".to_owned());
        for &(distance, stride) in &reference.terms {
            let (mut term, stride) = (self.induction(distance), self.extent(stride));
            if stride != "1" {
                term = self.graph.compute(format!("mul nsw {index} {term}, {stride}"));
            }
            subscript = self.add_indices(subscript, term);
        }
        subscript = self.add_indices(subscript, reference.offset.to_string());
        if let Some(failure) = reference.check {
            self.check(&subscript, failure);
        }
        let (base, scalar) = (["%p", "%q", "%r"][reference.base as usize], self.scalar);
        if index < Width(64) {
            subscript = self.graph.compute(format!("sext {index} {subscript} to i64"));
        }
        self.graph.compute(format!("getelementptr inbounds {scalar}, ptr {base}, i64 {subscript}"))
    }

    fn check(&mut self, subscript: &str, failure: Failure) {
        let index = self.index;
        let [fits, fails] = ["fits", "fails"].map(|role| self.graph.block(role));
        let is_inside = self.graph.compute(format!("icmp ult {index} {subscript}, %len"));
        self.graph.branch(&is_inside, [fits, fails], "");
        self.graph.start(fails);
        match failure {
            Failure::Panic => {
                self.module.declare(format!("declare void @panic({index}, {index}) cold noreturn"));
                self.graph.emit(format!("call void @panic({index} {subscript}, {index} %len)"));
                self.graph.emit("unreachable".into());
            }
            Failure::Trap => {
                self.module.declare("declare void @llvm.trap()".into());
                self.graph.emit("call void @llvm.trap()".into());
                self.graph.emit("unreachable".into());
            }
            Failure::Return => {
                let result = self.index_as_scalar(subscript.to_owned());
                self.graph.emit(format!("ret {} {result}", self.scalar));
            }
        }
        self.graph.start(fits);
    }

    pub(super) fn load(&mut self, address: &str) -> String {
        self.graph.compute(format!("load {}, ptr {address}{}", self.scalar, self.attachments))
    }

    pub(super) fn store(&mut self, value: &str, address: &str) {
        self.graph
            .emit(format!("store {} {value}, ptr {address}{}", self.scalar, self.attachments));
    }

    pub(super) fn term(&mut self, term: &Term) -> String {
        match term {
            Term::Load(reference) => {
                let address = self.address(reference);
                self.load(&address)
            }
            Term::Number(number) => self.scalar.constant(*number),
            Term::Invariant => "%c".into(),
            Term::Induction(distance) => {
                let value = self.induction(*distance);
                self.index_as_scalar(value)
            }
            Term::Accumulator(which) => self.graph.read(self.accumulators[*which as usize]),
            Term::Binary(op, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.term(operand));
                self.arithmetic(*op, &left, &right)
            }
            Term::Select(operands) => {
                let (condition, scalar) = (self.is_less(&operands[0], &operands[1]), self.scalar);
                let [yes, no] = [2, 3].map(|position| self.term(&operands[position]));
                self.graph.compute(format!("select i1 {condition}, {scalar} {yes}, {scalar} {no}"))
            }
        }
    }

    pub(super) fn is_less(&mut self, left: &Term, right: &Term) -> String {
        let ([left, right], scalar) = ([left, right].map(|it| self.term(it)), self.scalar);
        let compare = if matches!(scalar, Scalar::Integer(_)) { "icmp slt" } else { "fcmp olt" };
        self.graph.compute(format!("{compare} {scalar} {left}, {right}"))
    }

    pub(super) fn arithmetic(&mut self, op: Arithmetic, left: &str, right: &str) -> String {
        let scalar = self.scalar;
        let (on_integers, on_floats) = match op {
            Arithmetic::Add => ("add", "fadd"),
            Arithmetic::Sub => ("sub", "fsub"),
            Arithmetic::Mul => ("mul", "fmul"),
            Arithmetic::Xor => ("xor", "fadd"),
            Arithmetic::Divide => ("udiv", "fdiv"),
            Arithmetic::Min => ("smin", "minimum"),
            Arithmetic::Max => ("smax", "maximum"),
        };
        let (name, flags, suffix) = match scalar {
            Scalar::Integer(width) => (on_integers, "", width.to_string()),
            Scalar::Float { is_double, may_reassociate } => {
                let flags = if may_reassociate { " reassoc" } else { "" };
                (on_floats, flags, if is_double { "f64" } else { "f32" }.into())
            }
        };
        if !matches!(op, Arithmetic::Min | Arithmetic::Max) {
            return self.graph.compute(format!("{name}{flags} {scalar} {left}, {right}"));
        }
        let callee = format!("{scalar} @llvm.{name}.{suffix}");
        self.module.declare(format!("declare {callee}({scalar}, {scalar})"));
        self.graph.compute(format!("call {callee}({scalar} {left}, {scalar} {right})"))
    }

    fn index_as_scalar(&mut self, value: String) -> String {
        let (index, scalar) = (self.index, self.scalar);
        let cast = match scalar {
            Scalar::Integer(width) if width == index => return value,
            Scalar::Integer(width) if width < index => "trunc",
            Scalar::Integer(_) => "sext",
            Scalar::Float { .. } => "sitofp",
        };
        self.graph.compute(format!("{cast} {index} {value} to {scalar}"))
    }

    /// A scalar as an `i3`.
    pub(super) fn low_bits(&mut self, value: &str) -> String {
        let scalar = self.scalar;
        if let Scalar::Integer(_) = scalar {
            return self.graph.compute(format!("trunc {scalar} {value} to i3"));
        }
        let whole = self.graph.compute(format!("fptosi {scalar} {value} to i64"));
        self.graph.compute(format!("trunc i64 {whole} to i3"))
    }
}
