//! Slices indexed by a counter, where most bounds checks are needless.

mod harness;

#[inline(never)]
fn add_scaled(out: &mut [u32], from: &[u32], factor: u32) {
    for i in 0..out.len() {
        out[i] = out[i].wrapping_add(from[i].wrapping_mul(factor));
    }
}

#[inline(never)]
fn rises(values: &[u32]) -> u64 {
    let mut count = 0;
    for i in 1..values.len() {
        count += u64::from(values[i - 1] < values[i]);
    }
    count
}

fn main() {
    let (mut out, from) = (harness::numbers(1501), harness::numbers(1600));
    harness::repeat(3000, |round| {
        add_scaled(&mut out, &from, round as u32);
        rises(&out)
    });
}
