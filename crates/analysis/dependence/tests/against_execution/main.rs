//! Every range and distance that the analysis states is compared with what the interpreter sees.

mod witness;

use gyre_generate::{Seeded, array_loops, checked_loops, nests};

use witness::{Tally, check};

#[test]
fn generated_kernels() {
    let cases = std::env::var("GYRE_CASES").map_or(60, |it| it.parse().unwrap());
    let mut tally = Tally::default();
    for strategy in [nests(), array_loops(), checked_loops()] {
        for seed in 0..cases {
            check(&Seeded::draw(seed, &strategy).program().to_string(), &mut tally);
        }
    }
    let least = tally.ranges.min(tally.overlaps).min(tally.independent_pairs);
    assert!(least as u64 > cases, "too little was tested: {tally:?}");
}
