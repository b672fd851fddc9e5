//! Which bytes of a write are left once later writes have covered parts of it.

use std::ops::Range;

use smallvec::SmallVec;

/// How many separate parts are remembered.
const MOST_PARTS: usize = 8;

pub(crate) struct Remainder {
    /// From the first byte that is left to the last.
    bytes: Range<u64>,
    /// Covered parts that touched neither end when they were met.
    holes: SmallVec<[Range<u64>; 2]>,
}

impl Remainder {
    pub(crate) fn new(size: u64) -> Self {
        Self { bytes: 0..size, holes: SmallVec::new() }
    }

    pub(crate) fn bytes(&self) -> Range<u64> {
        self.bytes.clone()
    }

    pub(crate) fn cover(&mut self, part: Range<u64>) {
        if self.holes.len() == MOST_PARTS {
            self.holes.remove(0);
        }
        self.holes.push(part);
        let is_at_end = |hole: &Range<u64>, bytes: &Range<u64>| {
            hole.start <= bytes.start || hole.end >= bytes.end
        };
        while let Some(index) = self.holes.iter().position(|it| is_at_end(it, &self.bytes)) {
            let (hole, Range { start, end }) = (self.holes.remove(index), self.bytes());
            self.bytes = match hole.start <= start {
                true => hole.end.clamp(start, end)..end,
                false => start..hole.start.min(end),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_join_up_in_any_order() {
        let mut remainder = Remainder::new(16);
        remainder.cover(4..8);
        assert_eq!(remainder.bytes(), 0..16);
        remainder.cover(12..16);
        remainder.cover(0..4);
        assert_eq!(remainder.bytes(), 8..12);
        remainder.cover(6..14);
        assert!(remainder.bytes().is_empty());
    }
}
