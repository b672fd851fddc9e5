//! `freeze`, which is where a run may choose.

use gyre_ir::{Int, Type};

use super::{Machine, Role};
use crate::datum::scalar_width;
use crate::world::{Constraints, derive_key};
use crate::{Datum, Partial, Unsupported};

/// How many frozen bits of one run are tried in every combination.
pub(crate) const CHOICE_BITS: u32 = 6;

impl Machine<'_> {
    pub(super) fn freeze(&mut self, ty: Type, value: &Datum) -> Result<Datum, Unsupported> {
        if value.is_defined() {
            return Ok(value.clone());
        }
        if let Datum::Members(members) = value {
            let frozen = (0..).zip(&**members).map(|(index, member)| {
                self.freeze(self.module.types().member(ty, index).ok_or(Unsupported::Type)?, member)
            });
            return frozen.collect::<Result<_, _>>().map(Datum::Members);
        }
        let width = scalar_width(self.layout, ty);
        let any = || Partial { ones: Int::zero(width), open: Int::all_ones(width) };
        let bits = value.partial(width).unwrap_or_else(any);
        let choice = match self.role {
            Role::Alone | Role::Candidate => {
                let mut rng = self.world.rng(derive_key(self.steps, "freeze"));
                self.world.style().integer(&mut rng, width, &Constraints::default())
            }
            Role::Original { .. } if self.choices + width > CHOICE_BITS => return Ok(bits.into()),
            Role::Original { choices } => {
                self.choices += width;
                Int::new(width, choices >> (self.choices - width))
            }
        };
        Ok(Datum::from_bits(ty, Partial::exactly(bits.ones.or(&choice.and(&bits.open)))))
    }
}
