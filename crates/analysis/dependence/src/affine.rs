//! Affine forms over the loops of a nest, and the ranges that they cover.

use gyre_ir::Int;
use gyre_ir::IntPredicate::{Sge, Sle};
use gyre_ir::Signedness::{self, Signed};
use gyre_loopinfo::Loop;
use gyre_scev::{Expr, Interval, Node, Scev};
use smallvec::SmallVec;

use crate::bounds::{Counts, Domain};
use crate::polynomial::{Polynomial, Side};
use crate::{Access, Assumptions, Nest};

/// `start + Σ stride · iteration`, in wrapping arithmetic. Its parts do not change in the nest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AffineForm {
    /// Its value on the first iteration of every loop.
    pub start: Expr,
    /// What an iteration adds, for each loop in which that is not zero.
    pub strides: SmallVec<[(Loop, Expr); 3]>,
}

/// The bytes from `start` up to, and not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// The lowest address.
    pub start: Expr,
    /// One more than the highest.
    pub end: Expr,
}

impl AffineForm {
    /// What an iteration of loop `id` adds, unless that is nothing.
    pub fn stride(&self, id: Loop) -> Option<Expr> {
        self.strides.iter().find(|it| it.0 == id).map(|it| it.1)
    }

    /// [`Self::stride`] as a signed number, if it is a constant.
    pub fn constant_stride(&self, scev: &Scev, id: Loop) -> Option<i64> {
        self.stride(id).map_or(Some(0), |stride| scev.as_constant(stride)?.to_i64())
    }

    fn add_stride(&mut self, scev: &mut Scev, id: Loop, stride: Expr) {
        let total = self.stride(id).map_or(stride, |old| scev.add(old, stride));
        self.strides.retain(|it| it.0 != id);
        if !scev.is_zero(total) {
            self.strides.push((id, total));
        }
    }
}

impl Nest {
    /// `expr` as an affine form. One that is extended from a narrower type is assumed not to wrap.
    pub fn affine(
        &self,
        scev: &mut Scev,
        expr: Expr,
        assumptions: &mut Assumptions,
    ) -> Option<AffineForm> {
        if scev.is_invariant(expr, self.root) {
            return Some(AffineForm { start: expr, strides: SmallVec::new() });
        }
        match scev.node(expr).clone() {
            Node::Recurrence { id, start, step } if scev.is_invariant(step, self.root) => {
                let mut form = self.affine(scev, start, assumptions)?;
                form.add_stride(scev, id, step);
                Some(form)
            }
            Node::Sum(terms) => {
                let mut total = self.affine(scev, terms[0], assumptions)?;
                for &term in &terms[1..] {
                    let form = self.affine(scev, term, assumptions)?;
                    total.start = scev.add(total.start, form.start);
                    for (id, stride) in form.strides {
                        total.add_stride(scev, id, stride);
                    }
                }
                Some(total)
            }
            Node::Product(mut factors) => {
                let moving = factors.iter().position(|&it| !scev.is_invariant(it, self.root))?;
                let form = self.affine(scev, factors.remove(moving), assumptions)?;
                let factor = Some(scev.product(&factors))
                    .filter(|&factor| scev.is_invariant(factor, self.root))?;
                let strides =
                    form.strides.iter().map(|it| (it.0, scev.mul(it.1, factor))).collect();
                Some(AffineForm { start: scev.mul(form.start, factor), strides })
            }
            Node::Extend(signedness, inner) => {
                let narrow = self.affine(scev, inner, assumptions)?;
                self.extend(scev, &narrow, scev.width(expr), signedness, assumptions)
            }
            _ => None,
        }
    }

    fn extend(
        &self,
        scev: &mut Scev,
        narrow: &AffineForm,
        width: u32,
        signedness: Signedness,
        assumptions: &mut Assumptions,
    ) -> Option<AffineForm> {
        // The start and the offsets each stay within a quarter of the wide type, so sums are exact.
        let own_width = Some(scev.width(narrow.start)).filter(|own| own + 2 <= width)?;
        let fits = Interval::of_type(own_width, signedness)?;
        let strides = narrow.strides.iter().map(|it| (it.0, scev.resize(it.1, width, Signed)));
        let strides = strides.collect();
        let wide = AffineForm { start: scev.resize(narrow.start, width, signedness), strides };
        let [least, greatest] = self.extent(scev, &wide, assumptions)?;
        for (predicate, reached, limit) in [(Sge, least, fits.low), (Sle, greatest, fits.high)] {
            if reached != wide.start {
                let limit = scev.constant(Int::from_i128(width, limit));
                assumptions.require(scev, predicate, reached, limit)?;
            }
        }
        Some(wide)
    }

    /// Bounds on `form` over the whole nest: the least and the greatest.
    ///
    /// Each is less than a quarter of its type away from the start. Adding the start may wrap.
    pub fn extent(
        &self,
        scev: &mut Scev,
        form: &AffineForm,
        assumptions: &mut Assumptions,
    ) -> Option<[Expr; 2]> {
        let mut domain = Domain::new([self.root; 2], scev.width(form.start), Counts::Whole);
        let offset = domain.offset(scev, form, Side::First)?;
        let bounds = [domain.lower(scev, &offset)?, domain.upper(scev, &offset)?];
        for bound in &bounds {
            domain.keep_small(bound);
        }
        domain.assume(scev, assumptions)?;
        Some(bounds.map(|bound: Polynomial| {
            let offset = bound.to_expr(scev, scev.width(form.start));
            scev.add(form.start, offset)
        }))
    }

    /// The bytes that an access may touch over the whole nest. Its end may have wrapped.
    pub fn address_range(
        &self,
        scev: &mut Scev,
        access: &Access,
        assumptions: &mut Assumptions,
    ) -> Option<Span> {
        let [start, last] = self.extent(scev, access.address.as_ref()?, assumptions)?;
        assumptions.merge(&access.assumptions);
        Some(Span { start, end: scev.offset(last, i64::try_from(access.size).ok()?) })
    }
}
