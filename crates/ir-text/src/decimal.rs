//! Short decimal numbers, eight digits at a time.
//!
//! A third of the tokens in a module are numbers of unpredictable length, so neither direction has
//! a branch for each digit. Each byte of a word holds one digit, the first in the lowest.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The value and count of the digits that `bytes` start with, if there are from one to seven.
#[inline(always)]
pub(crate) fn read(bytes: [u8; 8]) -> Option<(u32, usize)> {
    let digits = u64::from_le_bytes(bytes) ^ ZEROS;
    // The sum sets the top bit of a byte above nine. It carries only out of such a byte.
    let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
    let count = others.trailing_zeros() / 8;
    if !(1..8).contains(&count) {
        return None;
    }
    let digits = digits << (64 - 8 * count);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize))
}

/// The digits of `number`, with padding after them, and their count, if there are at most eight.
#[inline(always)]
pub(crate) fn write(number: u64) -> Option<([u8; 8], usize)> {
    if number >= 100_000_000 {
        return None;
    }
    // Each step splits every lane in two, dividing by a multiplication and a shift.
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x0000_007F_0000_007F;
    let pairs = high | (fours - 100 * high) << 16;
    let high = (pairs * 103) >> 10 & 0x000F_000F_000F_000F;
    let digits = high | (pairs - 10 * high) << 8;
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    Some((((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes(), 8 - leading_zeros as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let edges = (1..=8).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power - 1)]);
        for number in (0..20_000).chain((0..100_000_000).step_by(9_973)).chain(edges) {
            let (bytes, count) = write(number).unwrap();
            assert_eq!(bytes[..count], *number.to_string().as_bytes());
            assert_eq!(read(bytes), (count < 8).then_some((number as u32, count)));
        }
        assert_eq!(write(100_000_000), None);
    }

    #[test]
    fn any_other_byte_ends_a_number() {
        for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            assert_eq!(read([b'0', b'4', b'9', byte, b'1', b'1', b'1', b'1']), Some((49, 3)));
            assert_eq!(read([byte, b'1', 0, 0, 0, 0, 0, 0]), None);
        }
    }
}
