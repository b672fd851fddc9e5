//! Prints the module of a seed: `cargo run -p gyre-generate --example print 7 [STRATEGY]`.

use std::fmt::{Debug, Display};

use gyre_generate::*;
use proptest::strategy::BoxedStrategy;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let seed = arguments.next().ok_or("expected a seed")?.parse()?;
    match arguments.next().as_deref().unwrap_or("programs") {
        "programs" => print(programs(Features::all()), seed),
        "slot_programs" => print(slot_programs(Features::all()), seed),
        "call_graphs" => print(call_graphs(Features::all()), seed),
        "array_loops" => print(array_loops(), seed),
        "nests" => print(nests(), seed),
        "checked_loops" => print(checked_loops(), seed),
        "open_ended_loops" => print(open_ended_loops(), seed),
        other => return Err(format!("there is no strategy `{other}`").into()),
    }
    Ok(())
}

fn print<T: Debug + Display>(modules: BoxedStrategy<T>, seed: u64) {
    print!("{}", Seeded::draw(seed, &modules).program());
}
