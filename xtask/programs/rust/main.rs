//! Works regex-automata and num-bigint hard and prints the results, the same on every run.

mod harness;
mod numbers;
mod patterns;

fn main() {
    for mut random in harness::rounds() {
        patterns::run(&mut random);
        numbers::run(&mut random);
    }
}
