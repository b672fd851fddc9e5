//! Counts how often a sequence rises. Both bounds checks in the loop are needless.

#[inline(never)]
fn rises(values: &[u32]) -> usize {
    let mut count = 0;
    for i in 1..values.len() {
        count += usize::from(values[i - 1] < values[i]);
    }
    count
}

fn main() {
    println!("{}", rises(std::hint::black_box(&[3, 1, 4, 1, 5, 9, 2, 6])));
}
