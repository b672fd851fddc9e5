//! Writes an expression as a programmer would: `n - 1`, `max(n, 0) / 2`.
//!
//! Extensions and signedness are left out. `print<scalar-evolution>` has the exact form.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_loopinfo::Loop;
use gyre_scev::{Division, Expr, Node, Scev};

use crate::names::InputNames;

/// A longer formula would not be read.
const LONGEST: usize = 80;
/// How many phis of an outer loop are tried as its counter.
const MOST_PHIS: usize = 16;

/// `expr + offset`, if it can be said briefly.
pub(super) fn spell(
    scev: &mut Scev,
    expr: Expr,
    offset: i128,
    names: &InputNames,
) -> Option<String> {
    Formula { scev, names }.sum(expr, offset).filter(|it| it.len() <= LONGEST)
}

/// Each method gives `None` if some value has no name.
struct Formula<'a, 's> {
    scev: &'a mut Scev<'s>,
    names: &'a InputNames,
}

/// A sum: each term with its factor, and a constant.
struct Terms(Vec<(i128, String)>, i128);

impl Formula<'_, '_> {
    fn sum(&mut self, expr: Expr, offset: i128) -> Option<String> {
        let mut terms = Terms(Vec::new(), offset);
        self.gather(expr, &mut terms)?;
        Some(terms.text())
    }

    fn gather(&mut self, expr: Expr, terms: &mut Terms) -> Option<()> {
        let text = match self.scev.node(expr).clone() {
            Node::Constant(constant) => {
                terms.1 = terms.1.checked_add(constant.to_i128(Signed)?)?;
                return Some(());
            }
            Node::Extend(_, inner) => return self.gather(inner, terms),
            Node::Sum(parts) => return parts.iter().try_for_each(|&it| self.gather(it, terms)),
            Node::Product(parts) => return self.product(&parts, None).map(|it| terms.0.push(it)),
            Node::Recurrence { id, .. } => return self.recurrence(expr, id, terms),
            Node::Unknown(value) => self.names.value(self.scev.function, value)?,
            Node::Truncate(inner) => format!("i{}({})", self.scev.width(expr), self.sum(inner, 0)?),
            Node::Divide(kind, left, right) => {
                let sign = if kind == Division::Quotient { '/' } else { '%' };
                let [left, right] =
                    [left, right].map(|it| self.unsigned(it).or_else(|| self.operand(it)));
                format!("{} {sign} {}", left?, right?)
            }
            Node::MinMax(kind, left, right) => {
                let name = if kind.is_max() { "max" } else { "min" };
                let [left, right] = [left, right].map(|it| {
                    let constant = self.unsigned(it).filter(|_| kind.signedness() == Unsigned);
                    constant.or_else(|| self.sum(it, 0))
                });
                format!("{name}({}, {})", left?, right?)
            }
        };
        terms.0.push((1, text));
        Some(())
    }

    /// A constant that an unsigned operation takes, which must not read as a negative number.
    fn unsigned(&self, expr: Expr) -> Option<String> {
        self.scev.as_constant(expr).map(|constant| constant.to_big(Unsigned).to_string())
    }

    /// The constant factor of `parts`, and the rest with `last`.
    fn product(&mut self, parts: &[Expr], last: Option<String>) -> Option<(i128, String)> {
        let factor = self.scev.as_constant(parts[0]).and_then(|it| it.to_i128(Signed));
        let rest = parts[usize::from(factor.is_some())..].iter().map(|&it| self.operand(it));
        let rest: Option<Vec<_>> = rest.chain(last.map(Some)).collect();
        Some((factor.unwrap_or(1), rest?.join(" * ")))
    }

    /// By a counter of the outer loop with the same step, or else by that loop's iteration.
    fn recurrence(&mut self, expr: Expr, id: Loop, terms: &mut Terms) -> Option<()> {
        let (function, wanted) = (self.scev.function, self.scev.as_affine(expr, id)?);
        for phi in function.phis(self.scev.loops.header(id)).take(MOST_PHIS) {
            let counter = self.scev.expr(phi.value()).and_then(|it| self.scev.as_affine(it, id));
            if let Some(counter) = counter.filter(|it| it.step == wanted.step)
                && let Some(name) = self.names.value(function, phi.value())
            {
                terms.0.push((1, name));
                let rest = self.scev.sub(wanted.start, counter.start);
                return self.gather(rest, terms);
            }
        }
        let iteration = format!("iteration({})", self.scev.loops.depth(id));
        terms.0.push(self.product(&[wanted.step], Some(iteration))?);
        self.gather(wanted.start, terms)
    }

    /// In parentheses, if it has an operator that is outside any.
    fn operand(&mut self, expr: Expr) -> Option<String> {
        let (text, mut depth) = (self.sum(expr, 0)?, 0);
        let is_loose = |mark| {
            depth += i32::from(mark == '(') - i32::from(mark == ')');
            mark == ' ' && depth == 0
        };
        Some(if text.chars().any(is_loose) { format!("({text})") } else { text })
    }
}

impl Terms {
    fn text(self) -> String {
        let (Self(mut terms, offset), mut text) = (self, String::new());
        if offset != 0 || terms.is_empty() {
            terms.push((offset, String::new()));
        }
        terms.sort_by_key(|term| term.0 < 0);
        for (factor, term) in terms {
            text += match (text.is_empty(), factor < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &match factor.unsigned_abs() {
                size if term.is_empty() => size.to_string(),
                1 => term,
                size => format!("{size} * {term}"),
            };
        }
        text
    }
}
