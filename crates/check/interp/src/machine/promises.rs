//! What attributes and metadata promise of a value, and what follows when they are wrong.

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Attribute, AttributeSet, Int, MdKind};

use super::Machine;
use crate::datum::low_word;
use crate::world::Wish;
use crate::{Datum, Undefined};

/// Whether the text of a parameter's attributes holds `word`, which the IR does not decode.
pub(super) fn mentions(set: &AttributeSet, word: &str) -> bool {
    set.spelling().unwrap_or_default().windows(word.len()).any(|window| window == word.as_bytes())
}

fn is_within(value: &Int, start: &Int, end: &Int) -> bool {
    start.width() != value.width() || value.sub(start).compare(&end.sub(start), Unsigned).is_lt()
}

/// Makes poison of each lane that is outside `ranges`, or null or misaligned against `wish`.
fn restrict(datum: Datum, ranges: &[Int], wish: &Wish) -> Datum {
    let is_kept = match &datum {
        Datum::Bits(value) => {
            ranges.is_empty() || ranges.chunks_exact(2).any(|it| is_within(value, &it[0], &it[1]))
        }
        Datum::Pointer(pointer) => {
            !(wish.is_non_null && pointer.address == 0) && pointer.address % wish.align.max(1) == 0
        }
        Datum::Members(lanes) if !ranges.is_empty() => {
            return Datum::Members(
                lanes.iter().map(|it| restrict(it.clone(), ranges, wish)).collect(),
            );
        }
        _ => true,
    };
    if is_kept { datum } else { Datum::Poison }
}

impl Machine<'_> {
    /// An argument or result, once these attributes have had their say.
    pub(super) fn keep_attributes(
        &self,
        mut datum: Datum,
        sets: &[&AttributeSet],
    ) -> Result<Datum, Undefined> {
        for &set in sets.iter().filter(|set| !set.is_empty()) {
            let range: smallvec::SmallVec<[Int; 2]> =
                set.range.iter().flat_map(|(start, end)| [start.clone(), end.clone()]).collect();
            datum = restrict(datum, &range, &Wish::of(&[set]));
        }
        self.enforce(datum, &Wish::of(sets))
    }

    /// The same for the metadata on the current load or call.
    pub(super) fn keep_metadata(&self, datum: Datum) -> Result<Datum, Undefined> {
        let (function, inst) = self.position();
        if function.attachments(inst).iter().all(|it| it.kind == MdKind::Tbaa) {
            return Ok(datum);
        }
        let ranges =
            function.attachment(inst, MdKind::Range).map(|it| self.code.integers(function, it));
        let wish = self.load_wish();
        self.enforce(restrict(datum, ranges.as_deref().unwrap_or(&[]), &wish), &wish)
    }

    /// The promises whose breach is undefined behaviour at once.
    fn enforce(&self, datum: Datum, wish: &Wish) -> Result<Datum, Undefined> {
        if wish.is_binding && !datum.is_defined() {
            return Err(Undefined::NoUndef);
        }
        if wish.size > 0 && datum.as_pointer().is_none_or(|pointer| pointer.address != 0) {
            self.locate(&datum, wish.size, 1).map_err(|_| Undefined::NotDereferenceable)?;
        }
        Ok(datum)
    }

    /// What the metadata on the current instruction promises.
    pub(super) fn load_wish(&self) -> Wish {
        let (function, inst) = self.position();
        let mut wish = Wish::default();
        for attachment in function.attachments(inst) {
            let integers = || self.code.integers(function, attachment.node);
            let number = || integers().first().map_or(0, low_word);
            match attachment.kind {
                MdKind::Range => {
                    wish.range = integers().first_chunk().cloned().map(<[Int; 2]>::into)
                }
                MdKind::NonNull => wish.is_non_null = true,
                MdKind::NoUndef => wish.is_binding = true,
                MdKind::Align => wish.align = number(),
                MdKind::Dereferenceable => (wish.size, wish.is_non_null) = (number(), true),
                MdKind::DereferenceableOrNull => wish.size = number(),
                _ => {}
            }
        }
        wish
    }
}

pub(super) fn any_has(sets: &[&AttributeSet], attribute: Attribute) -> bool {
    sets.iter().any(|set| set.has(attribute))
}
