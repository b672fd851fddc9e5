//! What attributes and metadata claim of a value, and what follows when they are wrong.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{AttributeSet, Int, MdKind, Type};
use smallvec::SmallVec;

use crate::datum::low_word;
use crate::eval::float;
use crate::machine::Machine;
use crate::world::Constraints;
use crate::{Datum, Undefined};

/// The claims whose breach makes a lane poison.
struct LaneClaims<'a> {
    /// The start and end of each range that an integer may be in.
    ranges: &'a [Int],
    is_non_null: bool,
    align: u64,
    /// The type of a float, and the classes that it is not in.
    nofpclass: Option<(Type, u16)>,
}

impl LaneClaims<'_> {
    fn apply(&self, datum: Datum) -> Datum {
        let holds = match (&datum, self.nofpclass) {
            (Datum::Bits(bits), Some((ty, classes))) => !float::is_in_classes(ty, bits, classes),
            (Datum::Bits(value), None) => {
                self.ranges.is_empty()
                    || self.ranges.chunks_exact(2).any(|it| is_within(value, &it[0], &it[1]))
            }
            (Datum::Pointer(pointer), _) => {
                !(self.is_non_null && pointer.address == 0)
                    && pointer.address & self.align.saturating_sub(1) == 0
            }
            (Datum::Members(lanes), _)
                if !self.ranges.is_empty() || self.nofpclass.is_some() || self.align > 1 =>
            {
                return Datum::Members(lanes.iter().map(|lane| self.apply(lane.clone())).collect());
            }
            _ => true,
        };
        if holds { datum } else { Datum::Poison }
    }
}

fn is_within(value: &Int, start: &Int, end: &Int) -> bool {
    start.width() != value.width() || value.sub(start).compare(&end.sub(start), Unsigned).is_lt()
}

impl Machine<'_> {
    /// An argument or result of type `ty`, as it is under these attributes.
    pub(in crate::machine) fn apply_attributes(
        &self,
        ty: Type,
        mut datum: Datum,
        sets: &[&AttributeSet],
    ) -> Result<Datum, Undefined> {
        for &set in sets.iter().filter(|set| !set.is_empty()) {
            let constraints = Constraints::of(&[set]);
            let ranges: SmallVec<[Int; 2]> =
                set.range.clone().map_or_else(SmallVec::new, |(start, end)| [start, end].into());
            let nofpclass = (set.nofpclass != 0).then(|| (self.innermost_type(ty), set.nofpclass));
            let Constraints { is_non_null, align, .. } = constraints;
            datum = LaneClaims { ranges: &ranges, is_non_null, align, nofpclass }.apply(datum);
        }
        if sets.iter().all(|set| set.is_empty()) {
            Ok(datum)
        } else {
            self.enforce(datum, &Constraints::of(sets))
        }
    }

    /// The scalar type of a vector, or of an array or struct whose members are all alike.
    fn innermost_type(&self, ty: Type) -> Type {
        self.module.types().member(ty, 0).map_or(ty, |member| self.innermost_type(member))
    }

    /// The result of the current load or call, as it is under the instruction's metadata.
    pub(in crate::machine) fn apply_metadata(&self, datum: Datum) -> Result<Datum, Undefined> {
        let (function, inst) = self.position();
        let ranges =
            function.attachment(inst, MdKind::Range).map(|it| self.code.integers(function, it));
        let constraints @ Constraints { is_non_null, align, .. } = &self.metadata_constraints();
        let ranges = ranges.as_deref().unwrap_or(&[]);
        let claims =
            LaneClaims { ranges, is_non_null: *is_non_null, align: *align, nofpclass: None };
        self.enforce(claims.apply(datum), constraints)
    }

    /// The claims whose breach is undefined behaviour at once.
    fn enforce(&self, datum: Datum, constraints: &Constraints) -> Result<Datum, Undefined> {
        if constraints.is_noundef && !datum.is_defined() {
            return Err(Undefined::NoUndef);
        }
        if constraints.size > 0 && datum.as_pointer().is_none_or(|pointer| pointer.address != 0) {
            self.locate(&datum, constraints.size, 1).map_err(|_| Undefined::NotDereferenceable)?;
        }
        Ok(datum)
    }

    /// What the metadata on the current instruction claims.
    pub(in crate::machine) fn metadata_constraints(&self) -> Constraints {
        let (function, inst) = self.position();
        let mut constraints = Constraints::default();
        for attachment in function.attachments(inst) {
            let integers = || self.code.integers(function, attachment.node);
            let number = || integers().first().map_or(0, low_word);
            match attachment.kind {
                MdKind::Range => {
                    constraints.range = integers().first_chunk().cloned().map(<[Int; 2]>::into)
                }
                MdKind::NonNull => constraints.is_non_null = true,
                MdKind::NoUndef => constraints.is_noundef = true,
                MdKind::Align => constraints.align = number(),
                MdKind::Dereferenceable => {
                    (constraints.size, constraints.is_non_null) = (number(), true)
                }
                MdKind::DereferenceableOrNull => constraints.size = number(),
                _ => {}
            }
        }
        constraints
    }
}
