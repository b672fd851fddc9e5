//! Takes an access of a short vector as one of each lane, if the slot is also accessed by lanes.
//!
//! That is how clang passes `struct { float x, y; }` by value: as a `<2 x float>`.

use gyre_ir::{Function, Type};
use smallvec::SmallVec;

use crate::parts::is_plain_vector;
use crate::slices::{Kind, Scalar, Scalars, Slice};

/// A longer vector is better left in memory than built from its lanes.
const MOST_LANES: u64 = 4;

/// One lane of a vector that is loaded or stored.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub(crate) vector: Type,
    pub(crate) index: u64,
}

/// Returns whether there was any to split.
pub(crate) fn split_vectors(function: &Function, slices: &mut [Slice]) -> bool {
    let types = function.types();
    let accessed = || slices.iter().flat_map(|it| it.kind.scalars()).map(|it| it.ty);
    let mut vectors = SmallVec::<[Type; 2]>::new();
    for ty in accessed().filter(|&it| types.is_vector(it)) {
        let is_short = types.member_count(ty).is_some_and(|it| (2..=MOST_LANES).contains(&it));
        if is_short && vectors.len() < vectors.inline_size() && !vectors.contains(&ty) {
            vectors.push(ty);
        }
    }
    vectors.retain(|&mut ty| {
        is_plain_vector(function, ty) && accessed().any(|it| it == types.scalar(ty))
    });
    if vectors.is_empty() {
        return false;
    }
    for slice in slices {
        let (Kind::Load(scalars) | Kind::Store(scalars)) = &mut slice.kind else { continue };
        for scalar in std::mem::take(scalars) {
            match vectors.contains(&scalar.ty) {
                true => push_lanes(function, &scalar, scalars),
                false => scalars.push(scalar),
            }
        }
    }
    true
}

/// Lanes of whole bytes lie in memory in their order, with no padding.
fn push_lanes(function: &Function, whole: &Scalar, scalars: &mut Scalars) {
    let count = function.types().member_count(whole.ty).expect("it is a short vector");
    let (start, size) = (whole.bytes.start, (whole.bytes.end - whole.bytes.start) / count);
    scalars.extend((0..count).map(|index| Scalar {
        bytes: start + index * size..start + (index + 1) * size,
        ty: function.types().scalar(whole.ty),
        path: whole.path.clone(),
        lane: Some(Lane { vector: whole.ty, index }),
    }));
}
