//! Works regex-automata and num-bigint hard and prints the results, the same on every run.
//! The argument is the number of rounds.

mod numbers;
mod patterns;

fn main() {
    let rounds = std::env::args().nth(1).and_then(|rounds| rounds.parse().ok());
    for round in 1..=rounds.expect("usage: workload ROUNDS") {
        let mut random = Random(round);
        patterns::run(&mut random);
        numbers::run(&mut random);
    }
}

/// A linear congruential generator.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }
}

/// Prints how many values there are, and a hash that depends on each one and on their order.
fn report(label: &str, values: impl IntoIterator<Item = usize>) {
    let (count, hash) = values.into_iter().fold((0, 0_u64), |(count, hash), value| {
        (count + 1, (hash.rotate_left(5) ^ value as u64).wrapping_mul(0x100_0000_01b3))
    });
    println!("{label}: {count} values, hash {hash:016x}");
}
