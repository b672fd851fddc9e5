//! Taking members out of aggregates and vectors, and putting them in.

use gyre_conditions::checked_op;
use gyre_ir::{BinaryOp, Flags, Indices, Int, Op, Signedness, Type, Value};

use super::{Simplified, Simplifier, boolean, poison};
use crate::constant::uniform_lane;
use crate::facts::as_intrinsic;

/// How many insertions are searched for the one that set a member.
const MAX_INSERTIONS: usize = 32;

impl Simplifier<'_> {
    pub(super) fn extract_value(self, mut whole: Value, path: Indices) -> Option<Simplified> {
        let module = self.function.module();
        let wanted = module.indices(path);
        for _ in 0..MAX_INSERTIONS {
            let Some((Op::InsertValue(set), &[rest, member])) = self.function.as_op(whole) else {
                break;
            };
            if set == path {
                return self.same(member);
            } else if module.indices(set).iter().zip(wanted).all(|(a, b)| a == b) {
                return None;
            }
            whole = rest;
        }
        match self.function.as_constant(whole) {
            Some(constant) => self.folder().extract(constant, wanted).map(Simplified::Constant),
            None => self.checked_result(whole, wanted),
        }
    }

    /// The result or the overflow bit of a `with.overflow` intrinsic.
    fn checked_result(self, pair: Value, path: &[u32]) -> Option<Simplified> {
        let (intrinsic, &[left, right]) = as_intrinsic(self.function, pair)? else { return None };
        let (op, signedness) = checked_op(intrinsic)?;
        // The two members must agree on what an `undef` argument was.
        if self.is_undef(left) || self.is_undef(right) {
            None
        } else if path == [0] {
            self.binary(op, Flags::empty(), left, right)
        } else if self.never_overflows(op, signedness, left, right)? {
            boolean(self.function.types().member(self.function.ty(pair), 1)?, false)
        } else {
            None
        }
    }

    fn never_overflows(
        self,
        op: BinaryOp,
        signedness: Signedness,
        left: Value,
        right: Value,
    ) -> Option<bool> {
        let checked = match op {
            BinaryOp::Add => Int::checked_add,
            BinaryOp::Sub if left == right => return Some(true),
            BinaryOp::Sub => Int::checked_sub,
            _ => Int::checked_mul,
        };
        let width = self.int_width(left)?;
        let [left, right] = [left, right].map(|value| {
            let range = self.query().range(value, width);
            [range.min(signedness), range.max(signedness)]
        });
        Some(left.iter().all(|a| right.iter().all(|b| checked(a, b, signedness).is_some())))
    }

    pub(super) fn insert_value(
        self,
        whole: Value,
        member: Value,
        path: Indices,
    ) -> Option<Simplified> {
        if self.may_become(member, whole) {
            return self.same(whole);
        }
        let (Op::ExtractValue(read), &[source]) = self.function.as_op(member)? else { return None };
        let is_alike = read == path && self.function.ty(source) == self.function.ty(whole);
        if is_alike && (source == whole || self.may_become(whole, source)) {
            self.same(source)
        } else {
            None
        }
    }

    pub(super) fn extract_element(
        self,
        ty: Type,
        mut vector: Value,
        index: Value,
    ) -> Option<Simplified> {
        if self.is_poison(index) {
            return poison(ty);
        }
        let position = |index| self.function.as_int(index)?.to_u64();
        for _ in 0..MAX_INSERTIONS {
            let Some((Op::InsertElement, &[rest, lane, set])) = self.function.as_op(vector) else {
                break;
            };
            if set == index || position(set)? == position(index)? {
                return self.same(lane);
            }
            vector = rest;
        }
        let (types, constant) = (self.function.types(), self.function.as_constant(vector)?);
        let lane =
            uniform_lane(types, constant).or_else(|| constant.member(types, position(index)?));
        lane.map(Simplified::Constant)
    }

    pub(super) fn insert_element(
        self,
        vector: Value,
        lane: Value,
        index: Value,
    ) -> Option<Simplified> {
        let puts_back = self.function.as_op(lane) == Some((Op::ExtractElement, &[vector, index]));
        if puts_back || self.may_become(lane, vector) { self.same(vector) } else { None }
    }
}
