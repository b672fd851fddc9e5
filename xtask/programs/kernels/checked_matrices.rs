//! A product of matrices in flat slices, and an insertion sort, with every index checked.

mod harness;

#[inline(never)]
fn multiply(out: &mut [u32], a: &[u32], b: &[u32], n: usize) {
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0u32;
            for k in 0..n {
                sum = sum.wrapping_add(a[i * n + k].wrapping_mul(b[k * n + j]));
            }
            out[i * n + j] = sum;
        }
    }
}

#[inline(never)]
fn sort(values: &mut [u32]) {
    for i in 1..values.len() {
        let (value, mut place) = (values[i], i);
        while place > 0 && values[place - 1] > value {
            values[place] = values[place - 1];
            place -= 1;
        }
        values[place] = value;
    }
}

fn main() {
    let n = std::hint::black_box(23);
    let (mut out, values) = (harness::numbers(n * n), harness::numbers(2 * n * n));
    harness::repeat(600, |round| {
        multiply(&mut out, &values, &values[n * n..], n);
        sort(&mut out[..100]);
        u64::from(out[round % (n * n)])
    });
}
