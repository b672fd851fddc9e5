//! Iterator chains: a zip, fixed chunks, and a sum that is checked for overflow.

mod harness;

#[inline(never)]
fn distance(a: &[u32], b: &[u32]) -> u64 {
    a.iter().zip(b).map(|(&a, &b)| u64::from(a.abs_diff(b))).sum()
}

#[inline(never)]
fn mix(values: &[u32]) -> u32 {
    let mut lanes = [0u32; 4];
    for chunk in values.chunks_exact(4) {
        for lane in 0..4 {
            lanes[lane] = (lanes[lane] ^ chunk[lane]).rotate_left(5);
        }
    }
    lanes.iter().fold(0, |all, lane| all ^ lane)
}

#[inline(never)]
fn checked_sum(values: &[u32]) -> Option<u64> {
    values.iter().try_fold(0u64, |sum, &value| sum.checked_add(value.into()))
}

fn main() {
    let values = harness::numbers(1502);
    harness::repeat(2500, |round| {
        let rest = &values[1 + round % 8..];
        distance(&values, rest) + u64::from(mix(rest)) + checked_sum(rest).unwrap_or(0)
    });
}
