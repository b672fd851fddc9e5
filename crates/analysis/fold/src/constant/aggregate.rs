//! Vectors, arrays and structs.

use std::sync::Arc;

use gyre_ir::{Constant, ConstantKind, Int, Type, Types};
use smallvec::SmallVec;

use super::Folder;

/// The most members that a short form such as `zeroinitializer` is spelled out to.
const MAX_EXPANSION: u64 = 1024;

/// The constant of type `ty` that has `lane` in every lane; `lane` itself if `ty` is a scalar.
pub fn splat(ty: Type, lane: Constant) -> Constant {
    let kind = match lane.kind {
        _ if lane.ty == ty => return lane,
        ConstantKind::Undef | ConstantKind::Poison => lane.kind,
        _ if lane == Constant::zero(lane.ty) => ConstantKind::Zero,
        _ => ConstantKind::Splat(Arc::new(lane)),
    };
    Constant { ty, kind }
}

/// The value of an integer, or of every lane of a vector of integers.
#[inline]
pub(crate) fn splat_int(types: &Types, constant: &Constant) -> Option<Int> {
    match &constant.kind {
        ConstantKind::Int(value) => Some(value.clone()),
        _ => uniform_lane(types, constant)?.as_int().cloned(),
    }
}

/// What every lane of a vector is, if they are all alike; a scalar itself.
pub(crate) fn uniform_lane(types: &Types, constant: &Constant) -> Option<Constant> {
    let ty = types.scalar(constant.ty);
    match &constant.kind {
        _ if ty == constant.ty => Some(constant.clone()),
        ConstantKind::Zero => Some(Constant::zero(ty)),
        ConstantKind::Undef | ConstantKind::Poison => Some(Constant { ty, ..constant.clone() }),
        ConstantKind::Splat(lane) => Some(Constant::clone(lane)),
        ConstantKind::Aggregate(lanes) => {
            lanes.first().filter(|&first| lanes.iter().all(|lane| lane == first)).cloned()
        }
        _ => None,
    }
}

impl Folder<'_> {
    /// Applies `compute` to each lane of the operands. A scalar operand stands in every lane.
    pub(super) fn by_lane(
        self,
        ty: Type,
        operands: &[&Constant],
        compute: impl Fn(Type, &[&Constant]) -> Option<Constant>,
    ) -> Option<Constant> {
        let types = self.module.types();
        if !types.is_vector(ty) {
            return compute(ty, operands);
        }
        let compute = |lanes: SmallVec<[Constant; 3]>| {
            compute(types.scalar(ty), &lanes.iter().collect::<SmallVec<[_; 3]>>())
        };
        if let Some(lanes) = operands.iter().map(|it| uniform_lane(types, it)).collect() {
            return Some(splat(ty, compute(lanes)?));
        }
        let lane = |index| {
            let of = |&it: &&Constant| match types.is_vector(it.ty) {
                true => it.member(types, index),
                false => Some(it.clone()),
            };
            compute(operands.iter().map(of).collect::<Option<_>>()?)
        };
        Some(self.assemble(ty, (0..self.expansion(ty)?).map(lane).collect::<Option<_>>()?))
    }

    pub(super) fn reduce(self, vector: &Constant, step: fn(&Int, &Int) -> Int) -> Option<Constant> {
        let lanes = self.members(vector)?;
        let ty = self.module.types().scalar(vector.ty);
        super::strictly(ty, &lanes.iter().collect::<Vec<_>>(), |lanes| {
            let (first, rest) = lanes.split_first()?;
            let combine = |total, lane: &&Constant| Some(step(&total, lane.as_int()?));
            rest.iter().try_fold(first.as_int()?.clone(), combine).map(Constant::int)
        })
    }

    pub(super) fn extract_element(
        self,
        ty: Type,
        vector: &Constant,
        index: &Constant,
    ) -> Option<Constant> {
        let types = self.module.types();
        if self.is_out_of_range(vector.ty, index) {
            return Some(Constant::poison(ty));
        }
        let lane = || vector.member(types, index.as_int()?.to_u64()?);
        lane().or_else(|| uniform_lane(types, vector))
    }

    pub(super) fn insert_element(
        self,
        vector: &Constant,
        lane: &Constant,
        index: &Constant,
    ) -> Option<Constant> {
        if self.is_out_of_range(vector.ty, index) {
            return Some(Constant::poison(vector.ty));
        }
        self.insert(vector, lane, &[index.as_int()?.to_u64()?.try_into().ok()?])
    }

    fn is_out_of_range(self, vector: Type, index: &Constant) -> bool {
        match (index.as_int(), self.module.types().member_count(vector)) {
            (Some(index), Some(count)) => index.to_u64().is_none_or(|index| index >= count),
            _ => index.kind == ConstantKind::Poison,
        }
    }

    pub(super) fn shuffle(
        self,
        ty: Type,
        left: &Constant,
        right: &Constant,
        mask: &Constant,
    ) -> Option<Constant> {
        let types = self.module.types();
        let count = types.member_count(left.ty)?;
        self.by_lane(ty, &[mask], |ty, lanes| {
            if lanes[0].is_undefined() {
                return Some(Constant::poison(ty));
            }
            let index = lanes[0].as_int()?.to_u64()?;
            if index < count {
                left.member(types, index)
            } else {
                right.member(types, index - count)
            }
        })
    }

    pub(crate) fn extract(self, whole: &Constant, path: &[u32]) -> Option<Constant> {
        let step = |whole: Constant, &index: &u32| whole.member(self.module.types(), index.into());
        path.iter().try_fold(whole.clone(), step)
    }

    pub(super) fn insert(
        self,
        whole: &Constant,
        member: &Constant,
        path: &[u32],
    ) -> Option<Constant> {
        let Some((&index, rest)) = path.split_first() else { return Some(member.clone()) };
        let mut members = self.members(whole)?;
        let slot = members.get_mut(index as usize)?;
        *slot = self.insert(slot, member, rest)?;
        Some(self.assemble(whole.ty, members))
    }

    /// How many members `ty` has, if they are few enough to spell out.
    pub(super) fn expansion(self, ty: Type) -> Option<u64> {
        self.module.types().member_count(ty).filter(|&count| count <= MAX_EXPANSION)
    }

    fn members(self, whole: &Constant) -> Option<Vec<Constant>> {
        (0..self.expansion(whole.ty)?)
            .map(|index| whole.member(self.module.types(), index))
            .collect()
    }

    /// The constant with these members. A vector of equal lanes takes its short form.
    pub(super) fn assemble(self, ty: Type, members: Vec<Constant>) -> Constant {
        let whole = Constant { ty, kind: ConstantKind::Aggregate(members.into()) };
        uniform_lane(self.module.types(), &whole).map_or(whole, |lane| splat(ty, lane))
    }
}
