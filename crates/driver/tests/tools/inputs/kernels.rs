//! Loops for `--explain` to speak of.

pub fn bump(bytes: &mut [u8; 4]) {
    for byte in bytes {
        *byte += 1;
    }
}

pub fn total(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, value| sum ^ value)
}
