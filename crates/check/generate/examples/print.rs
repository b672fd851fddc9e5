//! Prints the program of a seed: `cargo run -p gyre-generate --example print 7`.

use gyre_generate::{Features, Program};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).ok_or("expected a seed")?.parse()?;
    print!("{}", Program::from_seed(seed, Features::all()));
    Ok(())
}
