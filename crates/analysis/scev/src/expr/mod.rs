//! Interned expressions, and the sums and products that keep them canonical. Nothing here starts a proof.

mod display;
mod mask;
mod sum;

use std::mem::discriminant;

use gyre_ir::entity::Table;
use gyre_ir::hash::hash_of;
use gyre_ir::{Int, Signedness, Value};
use gyre_loopinfo::Loop;
use hashbrown::HashTable;
use smallvec::SmallVec;

use mask::ValueBits;
pub(crate) use mask::{Mask, loop_bit};

use crate::Scev;

gyre_ir::entity! {
    /// An interned expression. Equal ids mean equal values, where both are defined.
    pub struct Expr;
}

pub(crate) type Exprs = SmallVec<[Expr; 4]>;

/// One level of an expression. Arithmetic wraps, and both operands have the expression's width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A constant.
    Constant(Int),
    /// Whatever this integer or pointer is.
    Unknown(Value),
    /// The low bits of a wider expression.
    Truncate(Expr),
    /// A narrower expression, zero- or sign-extended.
    Extend(Signedness, Expr),
    /// Two or more terms, none of them a sum. A constant comes first.
    Sum(SmallVec<[Expr; 4]>),
    /// Two or more factors, none of them a product. A constant comes first.
    Product(SmallVec<[Expr; 4]>),
    /// Unsigned division. A divisor of zero counts as one, so that it never traps.
    Divide(Division, Expr, Expr),
    /// The lesser or greater of two.
    MinMax(MinMax, Expr, Expr),
    /// `start` on the loop's first iteration, and `step` more on each next one.
    Recurrence {
        /// The loop.
        id: Loop,
        /// Invariant in that loop.
        start: Expr,
        /// Invariant, or a recurrence of the same loop.
        step: Expr,
    },
}

/// Which result of a division is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Division {
    /// `udiv`
    Quotient,
    /// `urem`
    Remainder,
}

/// Which of two values is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MinMax {
    /// `umin` or `smin`
    Min(Signedness),
    /// `umax` or `smax`
    Max(Signedness),
    /// The unsigned minimum, except that it is zero if the first is, even if the second is poison.
    SequentialMin,
}

/// A recurrence whose step is invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affine {
    /// Its value on the first iteration.
    pub start: Expr,
    /// What each iteration adds.
    pub step: Expr,
}

impl Node {
    /// The expressions directly inside it.
    pub fn operands(&self) -> SmallVec<[Expr; 4]> {
        self.fold_operands(Exprs::new(), |mut all, operand| {
            all.push(operand);
            all
        })
    }

    #[inline]
    pub(crate) fn fold_operands<T>(&self, first: T, mut next: impl FnMut(T, Expr) -> T) -> T {
        let pair;
        let operands = match *self {
            Self::Constant(_) | Self::Unknown(_) => return first,
            Self::Truncate(ref inner) | Self::Extend(_, ref inner) => std::slice::from_ref(inner),
            Self::Sum(ref list) | Self::Product(ref list) => list,
            Self::Divide(_, left, right)
            | Self::MinMax(_, left, right)
            | Self::Recurrence { start: left, step: right, .. } => {
                pair = [left, right];
                &pair
            }
        };
        operands.iter().fold(first, |so_far, &operand| next(so_far, operand))
    }
}

#[derive(Clone)]
struct Entry {
    node: Node,
    width: u32,
    /// The number of nodes if it were written out as a tree. It bounds every recursion over it.
    size: u32,
    has_recurrence: bool,
    /// The values and loops in it.
    mask: Mask,
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    entries: Table<Expr, Entry>,
    ids: HashTable<(u32, Expr)>,
    value_bits: ValueBits,
}

impl Nodes {
    pub(crate) fn clear(&mut self) {
        self.value_bits.clear();
        if !self.entries.is_empty() {
            self.entries.clear();
            self.ids.clear();
            self.ids.shrink_to(1024, |_| unreachable!("the table is empty"));
        }
    }

    #[inline(never)]
    fn add(&mut self, node: Node, width: u32, hash: u32) -> Expr {
        let own = match node {
            Node::Unknown(value) => (1, false, self.value_bits.of(value)),
            Node::Recurrence { id, .. } => (1, true, loop_bit(id)),
            _ => (1u32, false, 0),
        };
        let (size, has_recurrence, mask) = node.fold_operands(own, |all, operand| {
            let entry = &self.entries[operand];
            (all.0.saturating_add(entry.size), all.1 | entry.has_recurrence, all.2 | entry.mask)
        });
        let expr = self.entries.push(Entry { node, width, size, has_recurrence, mask });
        self.ids.insert_unique(spread(hash), (hash, expr), |it| spread(it.0));
        expr
    }
}

/// The table reads both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Scev<'_> {
    #[inline]
    pub(crate) fn intern(&mut self, node: Node, width: u32) -> Expr {
        let nodes = &mut self.cache.nodes;
        let own = match node {
            Node::Constant(ref it) => it.to_u64().unwrap_or_else(|| hash_of(it)),
            Node::Unknown(value) => hash_of(&value),
            Node::Recurrence { id, start, step } => hash_of(&(id, start, step)),
            _ => node.fold_operands(hash_of(&discriminant(&node)), |all, it| hash_of(&(all, it))),
        };
        let hash = hash_of(&(own, width)) as u32;
        let is_it = |&(own, expr): &(u32, Expr)| {
            own == hash && nodes.entries[expr].width == width && nodes.entries[expr].node == node
        };
        match nodes.ids.find(spread(hash), is_it) {
            Some(&(_, expr)) => expr,
            None => nodes.add(node, width, hash),
        }
    }

    #[inline]
    pub(crate) fn mask(&self, expr: Expr) -> Mask {
        self.cache.nodes.entries[expr].mask
    }

    #[inline]
    pub(crate) fn value_bit(&self, value: Value) -> Mask {
        self.cache.nodes.value_bits.of(value)
    }

    /// The top level of `expr`.
    #[inline]
    pub fn node(&self, expr: Expr) -> &Node {
        &self.cache.nodes.entries[expr].node
    }

    /// The number of bits in `expr`.
    #[inline]
    pub fn width(&self, expr: Expr) -> u32 {
        self.cache.nodes.entries[expr].width
    }

    pub(crate) fn size(&self, expr: Expr) -> u32 {
        self.cache.nodes.entries[expr].size
    }

    /// Whether a recurrence of any loop occurs in `expr`.
    #[inline]
    pub(crate) fn has_recurrence(&self, expr: Expr) -> bool {
        self.cache.nodes.entries[expr].has_recurrence
    }

    /// A constant.
    pub fn constant(&mut self, value: Int) -> Expr {
        let width = value.width();
        self.intern(Node::Constant(value), width)
    }

    /// A constant of the same width as `like`.
    pub fn constant_like(&mut self, like: Expr, value: i64) -> Expr {
        self.constant(Int::from_i64(self.width(like), value))
    }

    /// The value of a constant.
    #[inline]
    pub fn as_constant(&self, expr: Expr) -> Option<&Int> {
        match self.node(expr) {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Whether `expr` is the constant zero.
    pub fn is_zero(&self, expr: Expr) -> bool {
        self.as_constant(expr).is_some_and(Int::is_zero)
    }

    /// `{start,+,step}<id>`
    pub fn recurrence(&mut self, id: Loop, start: Expr, step: Expr) -> Expr {
        if self.is_zero(step) {
            start
        } else {
            self.intern(Node::Recurrence { id, start, step }, self.width(start))
        }
    }

    /// The parts of `expr`, if it is a recurrence of this loop with an invariant step.
    pub fn as_affine(&self, expr: Expr, of: Loop) -> Option<Affine> {
        match *self.node(expr) {
            Node::Recurrence { id, start, step }
                if id == of && !self.is_recurrence_of(step, id) =>
            {
                Some(Affine { start, step })
            }
            _ => None,
        }
    }

    /// Whether `expr` is, at its top, a recurrence of this loop.
    pub fn is_recurrence_of(&self, expr: Expr, of: Loop) -> bool {
        matches!(*self.node(expr), Node::Recurrence { id, .. } if id == of)
    }

    /// Whether `test` holds for `expr` or anything in it.
    pub fn any_node(&self, expr: Expr, test: &mut impl FnMut(&Node) -> bool) -> bool {
        let node = self.node(expr);
        test(node) || node.fold_operands(false, |found, it| found || self.any_node(it, test))
    }

    /// Whether `expr` is the same on every iteration of the loop.
    pub fn is_invariant(&self, expr: Expr, of: Loop) -> bool {
        match *self.node(expr) {
            Node::Unknown(value) => self.view(of).is_invariant(value),
            Node::Recurrence { id, .. } if self.loops.contains_loop(of, id) => false,
            ref node => node.fold_operands(true, |all, operand| {
                all && (self.mask(operand) == 0 || self.is_invariant(operand, of))
            }),
        }
    }
}
