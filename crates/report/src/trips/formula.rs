//! Writes an expression as a programmer would: `n - 1`, `max(n, 0) / 2`, `values.len()`.
//!
//! Extensions, signedness and wrapping are left out. `print<scalar-evolution>` has the exact form.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::Value;
use gyre_loopinfo::Loop;
use gyre_scev::{Division, Expr, Node, Scev};

use crate::names::{Held, InputNames, Scope};

/// A longer formula would not be read.
const LONGEST: usize = 40;
/// How many variables are tried for each part of a formula.
const MOST_VARIABLES: usize = 64;
/// A truncation to this many bits is taken to lose nothing.
const WIDE_BITS: u32 = 31;

/// `expr + offset` on entry to a loop, if it can be said briefly.
pub(super) fn spell(
    scev: &mut Scev,
    id: Loop,
    (expr, offset): (Expr, i128),
    scope: &Scope,
    names: &InputNames,
) -> Option<String> {
    let held = match scope.has_source() {
        true => scope.on_entry(scev.view(id)),
        false => outer_counters(scev, id, names),
    };
    let known = held.into_iter().take(MOST_VARIABLES).filter_map(|held| {
        let expr = scev.expr_in(held.value, scev.loops.header(id))?;
        Some((unextended(scev, expr), held))
    });
    let known = known.collect();
    let mut formula = Formula { scev, scope, names, known };
    let text = formula.plus(expr, offset)?.text();
    (text.len() <= LONGEST).then_some(text)
}

/// The phis of the loops around one, by their names in the input.
fn outer_counters(scev: &Scev, id: Loop, names: &InputNames) -> Vec<Held> {
    let (function, loops) = (scev.function, scev.loops);
    let outer = std::iter::successors(loops.parent(id), |&it| loops.parent(it));
    let phis = outer.flat_map(|it| function.phis(loops.header(it))).map(|it| it.value());
    let held = |value| Some(Held { value, name: names.value(function, value)?, changes: false });
    phis.take(MOST_VARIABLES).filter_map(held).collect()
}

fn unextended(scev: &Scev, expr: Expr) -> Expr {
    if let Node::Extend(_, inner) = *scev.node(expr) { unextended(scev, inner) } else { expr }
}

/// Each method gives `None` if some value has no name.
struct Formula<'a, 's> {
    scev: &'a mut Scev<'s>,
    scope: &'a Scope<'a>,
    names: &'a InputNames,
    /// The variables with their expressions, the best names first.
    known: Vec<(Expr, Held)>,
}

impl Formula<'_, '_> {
    /// `expr + offset`, with the offset inside a quotient or a minimum, where it often cancels.
    fn plus(&mut self, expr: Expr, offset: i128) -> Option<Terms> {
        let expr = unextended(self.scev, expr);
        if let Some((dividend, divisor)) = self.as_quotient(expr, offset) {
            return self.quotient(dividend, divisor);
        }
        match *self.scev.node(expr) {
            Node::MinMax(kind, left, right) if !kind.is_max() && offset != 0 => {
                let [left, right] = [left, right].map(|it| match self.scev.as_constant(it) {
                    Some(_) if kind.signedness() == Unsigned => self.unsigned(it)?.plus(offset),
                    _ => self.plus(it, offset),
                });
                Some(Terms::of(format!("min({}, {})", left?.text(), right?.text())))
            }
            _ => self.terms(expr)?.plus(offset),
        }
    }

    fn terms(&mut self, expr: Expr) -> Option<Terms> {
        let expr = unextended(self.scev, expr);
        if let Some(constant) = self.scev.as_constant(expr) {
            return Terms::default().plus(constant.to_i128(Signed)?);
        }
        self.by_variable(expr, false)
            .or_else(|| self.by_parts(expr))
            .or_else(|| self.by_variable(expr, true))
    }

    /// As a variable plus a constant. One that the loop changes is a last resort, since it reads as
    /// if it were the counter.
    fn by_variable(&mut self, expr: Expr, changes: bool) -> Option<Terms> {
        let candidates = self.known.iter().filter(|it| it.1.changes == changes);
        let offsets = candidates.filter_map(|(own, held)| {
            let rest = (self.scev.width(*own) == self.scev.width(expr))
                .then(|| self.scev.sub(expr, *own))?;
            Some((self.scev.as_constant(rest)?.to_i128(Signed)?, held))
        });
        let (offset, held) = offsets.min_by_key(|it| it.0.unsigned_abs() > 1)?;
        Terms::of(held.name.clone()).plus(offset)
    }

    fn by_parts(&mut self, expr: Expr) -> Option<Terms> {
        let text = match self.scev.node(expr).clone() {
            Node::Constant(_) | Node::Extend(..) => return self.terms(expr),
            Node::Sum(parts) => {
                return parts
                    .iter()
                    .try_fold(Terms::default(), |sum, &it| sum.add(self.terms(it)?));
            }
            Node::Product(parts) => return self.product(&parts),
            Node::Recurrence { id, .. } => return self.recurrence(expr, id),
            Node::Unknown(value) => self.name(value)?,
            Node::Truncate(inner) => match self.scev.width(expr) {
                WIDE_BITS.. => return self.terms(inner),
                width => format!("{} % {}", self.terms(inner)?.operand(), 1 << width),
            },
            Node::Divide(kind, left, right) => match self.as_quotient(expr, 0) {
                Some((dividend, divisor)) => return self.quotient(dividend, divisor),
                None => {
                    let sign = if kind == Division::Quotient { '/' } else { '%' };
                    format!(
                        "{} {sign} {}",
                        self.unsigned(left)?.operand(),
                        self.unsigned(right)?.operand()
                    )
                }
            },
            Node::MinMax(kind, left, right) => {
                let name = if kind.is_max() { "max" } else { "min" };
                let [left, right] = [left, right].map(|it| match kind.signedness() {
                    Unsigned => self.unsigned(it),
                    Signed => self.terms(it),
                });
                format!("{name}({}, {})", left?.text(), right?.text())
            }
        };
        Some(Terms::of(text))
    }

    fn name(&self, value: Value) -> Option<String> {
        let is_held = self.known.iter().any(|it| *self.scev.node(it.0) == Node::Unknown(value));
        match self.scope.has_source() {
            // The pointer of `*p++` has moved on since.
            true => self.scope.source_of(value).filter(|it| !it.starts_with('*') || !is_held),
            false => self.names.value(self.scev.function, value),
        }
    }

    /// An operand of an unsigned operation, which must not read as a negative number.
    fn unsigned(&mut self, expr: Expr) -> Option<Terms> {
        match self.scev.as_constant(expr) {
            Some(constant) => Terms::default().plus(constant.to_i128(Unsigned)?),
            None => self.terms(expr),
        }
    }

    fn product(&mut self, parts: &[Expr]) -> Option<Terms> {
        let factor = self.scev.as_constant(parts[0]).and_then(|it| it.to_i128(Signed));
        let rest = match parts[usize::from(factor.is_some())..] {
            [only] => self.terms(only)?,
            ref rest => {
                let rest: Option<Vec<_>> =
                    rest.iter().map(|&it| Some(self.terms(it)?.operand())).collect();
                Terms::of(rest?.join(" * "))
            }
        };
        rest.times(factor.unwrap_or(1))
    }

    /// `x / d + offset` as one quotient by a constant. That turns `(n - 4) / 4 + 1` into `n / 4`.
    fn as_quotient(&mut self, expr: Expr, offset: i128) -> Option<(Terms, i128)> {
        let Node::Divide(Division::Quotient, left, right) =
            *self.scev.node(unextended(self.scev, expr))
        else {
            return None;
        };
        let divisor = self.scev.as_constant(right)?.to_i128(Unsigned).filter(|&it| it > 0)?;
        Some((self.terms(left)?.plus(offset.checked_mul(divisor)?)?, divisor))
    }

    fn quotient(&self, mut dividend: Terms, divisor: i128) -> Option<Terms> {
        // `(n - n % 8) / 8` is `n / 8`.
        if let Some(at) = dividend.terms.iter().position(|it| it.0 == -1)
            && let ([_, _], 0) = (&dividend.terms[..], dividend.constant)
            && let (1, whole) = &dividend.terms[1 - at]
            && dividend.terms[at].1 == format!("{whole} % {divisor}")
        {
            dividend.terms.remove(at);
        }
        if dividend.terms.iter().all(|it| it.0 % divisor == 0) {
            let terms = dividend.terms.into_iter().map(|it| (it.0 / divisor, it.1)).collect();
            return Some(Terms { terms, constant: dividend.constant.div_euclid(divisor) });
        }
        // The source subtracts pointers in elements, and the IR in bytes.
        let is_pointer = |name: &String| {
            let mut held = self.known.iter().map(|it| &it.1);
            held.any(|it| it.name == *name && self.scev.function.ty(it.value).is_pointer())
        };
        let has_pointers = dividend.terms.iter().any(|it| is_pointer(&it.1));
        (!has_pointers).then(|| Terms::of(format!("{} / {divisor}", dividend.operand())))
    }

    /// By a counter of the same outer loop, whose step divides this one's.
    fn recurrence(&mut self, expr: Expr, id: Loop) -> Option<Terms> {
        let wanted = self.scev.as_affine(expr, id)?;
        let constant = |it| self.scev.as_constant(it).and_then(|it| it.to_i128(Signed));
        let counters = self.known.iter().filter_map(|(own, held)| {
            let own = self.scev.as_affine(*own, id)?;
            let factor = match constant(wanted.step).zip(constant(own.step)) {
                Some((wanted, own)) => (wanted.checked_rem(own)? == 0).then(|| wanted / own)?,
                None => (wanted.step == own.step).then_some(1)?,
            };
            let is_number = !self.scev.function.ty(held.value).is_pointer();
            is_number.then(|| (held.changes, factor, held.name.clone(), own.start))
        });
        let (_, factor, name, start) = counters.min_by_key(|it| it.0)?;
        let steps = Terms::of(name).add(self.terms(start)?.times(-1)?)?;
        self.terms(wanted.start)?.add(steps.times(factor)?)
    }
}

/// A sum. Its arithmetic gives `None` on overflow.
#[derive(Default)]
struct Terms {
    /// Each with its factor.
    terms: Vec<(i128, String)>,
    constant: i128,
}

impl Terms {
    fn of(text: String) -> Self {
        Self { terms: vec![(1, text)], constant: 0 }
    }

    fn plus(self, amount: i128) -> Option<Self> {
        Some(Self { constant: self.constant.checked_add(amount)?, ..self })
    }

    fn add(mut self, other: Self) -> Option<Self> {
        for (factor, text) in other.terms {
            match self.terms.iter_mut().find(|it| it.1 == text) {
                Some(like) => like.0 = like.0.checked_add(factor)?,
                None => self.terms.push((factor, text)),
            }
        }
        self.terms.retain(|it| it.0 != 0);
        self.plus(other.constant)
    }

    fn times(mut self, factor: i128) -> Option<Self> {
        for term in &mut self.terms {
            term.0 = term.0.checked_mul(factor)?;
        }
        Some(Self { constant: self.constant.checked_mul(factor)?, ..self })
    }

    fn operand(self) -> String {
        enclosed(self.text())
    }

    fn text(self) -> String {
        let (Self { mut terms, constant }, mut text) = (self, String::new());
        if constant != 0 || terms.is_empty() {
            terms.push((constant, String::new()));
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
                size if term.contains(" / ") || term.contains(" % ") => {
                    format!("{size} * {}", enclosed(term))
                }
                size => format!("{size} * {term}"),
            };
        }
        text
    }
}

/// In parentheses, if it has an operator that is outside any.
fn enclosed(text: String) -> String {
    let mut depth = 0;
    let is_loose = |mark| {
        depth += i32::from(mark == '(') - i32::from(mark == ')');
        mark == ' ' && depth == 0
    };
    if text.chars().any(is_loose) { format!("({text})") } else { text }
}
