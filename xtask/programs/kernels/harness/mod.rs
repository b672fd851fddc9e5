//! What every Rust kernel shares: random data, and a loop that repeats it and prints a digest.

pub fn numbers(count: usize) -> Vec<u32> {
    let mut state = 1u64;
    let draw = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as u32
    };
    (0..std::hint::black_box(count)).map(draw).collect()
}

pub fn repeat(rounds: usize, mut step: impl FnMut(usize) -> u64) {
    let size = std::env::args().nth(1).map_or(1, |size| size.parse().expect("a size"));
    let digest =
        (0..rounds * size).fold(0u64, |sum, it| sum.wrapping_mul(31).wrapping_add(step(it)));
    println!("{digest}");
}
