//! Makes up the values of arguments, memory and the results of unknown functions.

use gyre_ir::{Module, Type};

use super::{Constraints, Exposure, Object, Origin, Rng, SPACING, Style, World};
use crate::eval::float;
use crate::{Datum, Pointer, Unsupported};

/// The bytes before and after an invented pointer that may be accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Room {
    pub(crate) before: u64,
    pub(crate) after: u64,
}

const AMPLE: Room = Room { before: 1 << 10, after: 1 << 16 };

/// How many elements apart two pointers into one object are. These straddle common vector widths.
const DISTANCES: [i64; 20] = [0, 0, 0, 1, 1, 1, -1, -1, -1, 2, -2, 3, -3, 4, -4, 6, 7, -7, 8, 15];

impl World<'_> {
    /// The value of type `ty` that belongs to `key`. A unique pointer's object gets `exposure`.
    pub(crate) fn invent(
        &self,
        module: &Module,
        ty: Type,
        key: u64,
        constraints: &Constraints,
        exposure: Exposure,
    ) -> Result<Datum, Unsupported> {
        self.invented.borrow_mut().push(key);
        let other = self.input.reseeded.get(&key).map(|&seed| self.style().reseeded(seed));
        let style = other.as_ref().unwrap_or(self.style());
        let mut rng = Rng::new(style.seed, key);
        Datum::build(module, ty, &mut |ty, width| {
            Ok(if ty.is_pointer() {
                Datum::Pointer(self.invent_pointer(style, rng.word(), constraints, exposure)?)
            } else if let Some(kind) = ty.float_kind() {
                Datum::Bits(float::from_host(kind, style.float(&mut rng))?)
            } else {
                Datum::Bits(style.integer(&mut rng, width, constraints))
            })
        })
    }

    fn invent_pointer(
        &self,
        style: &Style,
        key: u64,
        constraints: &Constraints,
        unique: Exposure,
    ) -> Result<Pointer, Unsupported> {
        if let Some(&pointer) = self.pointers.borrow().get(&key) {
            return Ok(pointer);
        }
        let mut rng = Rng::new(style.seed, key);
        let pointer = if !constraints.is_non_null && rng.chance(style.null) {
            Pointer::NULL
        } else if let Some(pointer) = self.overlapping_pointer(style, &mut rng, constraints) {
            pointer
        } else {
            let room = match self.input.room.get(&key) {
                Some(&exact) => exact,
                None if style.is_cramped => {
                    Room { before: 0, after: rng.pick(&[0, 1, 4, 8, 16, 24, 64]) }
                }
                None => AMPLE,
            };
            let exposure = if constraints.is_unique { unique } else { Exposure::Shared };
            let size = room.after.max(constraints.size).saturating_add(room.before);
            let object = Object {
                anchor: room.before,
                ..Object::new(Origin::Invented, key, size, exposure)
            };
            let pointer = self.place(object, style.alignment(constraints.align.max(1)))?;
            if !constraints.is_unique {
                self.recent.set([Some(pointer), self.recent.get()[0]]);
            }
            pointer
        };
        self.pointers.borrow_mut().insert(key, pointer);
        Ok(pointer)
    }

    /// Sometimes, a pointer that is a few elements from a recent one.
    fn overlapping_pointer(
        &self,
        style: &Style,
        rng: &mut Rng,
        constraints: &Constraints,
    ) -> Option<Pointer> {
        let fits = constraints.size < AMPLE.after / 2 && constraints.align <= SPACING;
        if constraints.is_unique || self.style().is_cramped || !fits || !rng.chance(style.overlap) {
            return None;
        }
        let [last, earlier] = self.recent.get();
        let near = earlier.filter(|_| rng.chance(35)).or(last)?;
        let stride = style.element_size(rng).max(constraints.align);
        let pointer = near.plus((rng.pick(&DISTANCES) as u64).wrapping_mul(stride));
        Some(pointer).filter(|it| it.address % constraints.align.max(1) == 0)
    }
}
