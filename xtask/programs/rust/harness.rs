//! What the Rust workloads share: their rounds, their input and their reports.

const WORDS: [&str; 12] = [
    "latch",
    "Header",
    "exit",
    "rotating",
    "peeling",
    "phi@edge",
    "βρόχος",
    "größe",
    "循环",
    "iterate",
    "guard",
    "\n",
];

/// A generator for each round. The program's argument is the number of rounds.
pub fn rounds() -> impl Iterator<Item = Random> {
    let rounds = std::env::args().nth(1).and_then(|rounds| rounds.parse().ok());
    (1..=rounds.expect("the argument is the number of rounds")).map(Random)
}

/// A linear congruential generator.
pub struct Random(u64);

impl Random {
    pub fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }
}

/// Prints how many values there are, and a hash that depends on each one and on their order.
pub fn report(label: &str, values: impl IntoIterator<Item = usize>) {
    let (count, hash) = values.into_iter().fold((0, 0_u64), |(count, hash), value| {
        (count + 1, (hash.rotate_left(5) ^ value as u64).wrapping_mul(0x100_0000_01b3))
    });
    println!("{label}: {count} values, hash {hash:016x}");
}

/// Lines of words and numbers.
pub fn generate_text(random: &mut Random, words: usize) -> String {
    let mut text = String::new();
    for _ in 0..words {
        match random.below(5) {
            0 => text += &format!("{}.{}", random.below(2000), random.below(300)),
            _ => text += WORDS[random.below(WORDS.len())],
        }
        text.push([' ', ' ', ' ', '\n'][random.below(4)]);
    }
    text
}
