//! Writes expressions in LLVM's notation.

use gyre_ir::{Block, Signedness, Type, Value};

use crate::{Division, Expr, MinMax, Node, Scev};

impl Scev<'_> {
    /// `expr` as LLVM prints it. `value` and `block` spell operands and labels, with their `%`.
    pub fn spell(
        &self,
        expr: Expr,
        value: &dyn Fn(Value) -> String,
        block: &dyn Fn(Block) -> String,
    ) -> String {
        let spell = |operand| self.spell(operand, value, block);
        let node = self.node(expr);
        let infix = |sign| {
            format!("({})", node.operands().into_iter().map(spell).collect::<Vec<_>>().join(sign))
        };
        let cast = |name, inner| {
            format!("({name} i{} {} to i{})", self.width(inner), spell(inner), self.width(expr))
        };
        match *node {
            Node::Constant(ref constant) => constant.to_string(),
            Node::Unknown(unknown) => value(unknown),
            Node::Truncate(inner) => cast("trunc", inner),
            Node::Extend(Signedness::Unsigned, inner) => cast("zext", inner),
            Node::Extend(Signedness::Signed, inner) => cast("sext", inner),
            Node::Sum(_) => infix(" + "),
            Node::Product(_) => infix(" * "),
            Node::Divide(Division::Quotient, ..) => infix(" /u "),
            Node::Divide(Division::Remainder, ..) => infix(" %u "),
            Node::MinMax(MinMax::Min(Signedness::Unsigned), ..) => infix(" umin "),
            Node::MinMax(MinMax::Min(Signedness::Signed), ..) => infix(" smin "),
            Node::MinMax(MinMax::Max(Signedness::Unsigned), ..) => infix(" umax "),
            Node::MinMax(MinMax::Max(Signedness::Signed), ..) => infix(" smax "),
            Node::MinMax(MinMax::SequentialMin, ..) => infix(" umin_seq "),
            Node::Recurrence { id, .. } => {
                let (mut parts, mut rest) = (Vec::new(), expr);
                while self.is_recurrence_of(rest, id) {
                    let operands = self.node(rest).operands();
                    parts.push(spell(operands[0]));
                    rest = operands[1];
                }
                format!(
                    "{{{},+,{}}}<{}>",
                    parts.join(",+,"),
                    spell(rest),
                    block(self.loops.header(id))
                )
            }
        }
    }

    /// The integer type of `expr`.
    pub fn int_type(&self, expr: Expr) -> Type {
        Type::int(self.width(expr))
    }
}
