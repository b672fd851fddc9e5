//! Loops whose explanations must use the words of this file.
#[inline(never)]
pub fn count(table: &mut [u32], bytes: &[u8]) {
    for &byte in bytes {
        table[byte as usize] += 1;
    }
}

#[inline(never)]
pub fn widen(n: usize, start: usize, out: &mut [usize]) {
    let mut span = start;
    while span < n {
        for at in 0..span {
            out[at] += 1;
        }
        span *= 2;
    }
}

#[inline(never)]
fn total<T: Copy + std::ops::Add<Output = T>>(values: &[T], zero: T) -> T {
    values.iter().fold(zero, |sum, &value| sum + value)
}

pub fn totals(whole: &[u32], real: &[f32]) -> (u32, f32) {
    (total(whole, 0), total(real, 0.0))
}

#[inline(never)]
pub fn lanes(values: &[f32]) -> [f32; 8] {
    let mut sums = [0.0; 8];
    for chunk in values.chunks_exact(8) {
        for lane in 0..8 {
            sums[lane] += chunk[lane];
        }
    }
    sums
}
