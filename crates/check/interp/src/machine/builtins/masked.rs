//! Masked loads and stores, gathers and scatters.

use gyre_ir::Call;

use super::NOTHING;
use super::names::Masked;
use crate::datum::low_word;
use crate::machine::Machine;
use crate::world::member_offset;
use crate::{Datum, End, Undefined, Unsupported};

impl Machine<'_> {
    /// Accesses the active lanes one by one, from the first.
    pub(super) fn masked(
        &mut self,
        call: Call,
        which: Masked,
        arguments: &[Datum],
    ) -> Result<Datum, End> {
        let is_store = matches!(which, Masked::Store | Masked::Scatter | Masked::CompressStore);
        // Before LLVM 22 the alignment was an argument. Now it is an attribute of the pointer.
        let (address, align, mask, values) = match (is_store, arguments) {
            (false, [address, mask, values]) | (true, [values, address, mask]) => {
                (address, 1, mask, values)
            }
            (false, [address, Datum::Bits(align), mask, values])
            | (true, [values, address, Datum::Bits(align), mask]) => {
                (address, low_word(align).max(1), mask, values)
            }
            _ => return Err(Unsupported::Intrinsic.into()),
        };
        let vector = if is_store { self.first_type(call) } else { self.result_type() };
        let (ty, mut lanes) = (self.module.types().scalar(vector), values.members().to_vec());
        let mut active = 0;
        for (index, (lane, is_active)) in (0..).zip(lanes.iter_mut().zip(mask.members())) {
            if is_active.as_int().ok_or(Undefined::Branch)?.is_zero() {
                continue;
            }
            let (start, position) = match which {
                Masked::Gather | Masked::Scatter => (&address.members()[index as usize], 0),
                Masked::Load | Masked::Store => (address, index),
                Masked::ExpandLoad | Masked::CompressStore => (address, active),
            };
            let start = start.as_pointer().ok_or(Undefined::Address)?;
            if start.address % align != 0 {
                return Err(Undefined::Misaligned.into());
            }
            let offset = member_offset(self.module, vector, position).ok_or(Unsupported::Type)?;
            let address = Datum::Pointer(start.plus(offset));
            if is_store {
                self.store(ty, 1, lane, &address)?;
            } else {
                *lane = self.load(ty, 1, &address)?;
            }
            active += 1;
        }
        Ok(if is_store { NOTHING } else { Datum::Members(lanes.into()) })
    }
}
