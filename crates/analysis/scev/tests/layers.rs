//! The layers of the analysis call only earlier ones, apart from the questions listed here.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const LAYERS: [&str; 5] = ["expr", "simplify", "value", "proof", "count"];

/// Each layer that asks a later one, with what it asks.
const UPWARD: [(&str, &str); 5] = [
    // Whether an extension distributes, a division is exact, or one operand is always the lesser.
    ("simplify", "least"),
    ("simplify", "linear"),
    ("simplify", "range"),
    // Whether a `zext` is also a `sext`.
    ("value", "is_non_negative"),
    // How far a recurrence can get.
    ("proof", "iteration_bounds"),
];

/// The text of a layer's files.
fn source(layer: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
    let files =
        fs::read_dir(folder).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    files.collect()
}

/// The methods that a layer gives `Scev`.
fn methods(source: &str) -> Vec<&str> {
    let blocks =
        source.split("\nimpl").filter(|block| block.lines().next().unwrap().contains(" Scev<"));
    let bodies = blocks.map(|block| block.split("\n}").next().unwrap());
    let signatures = bodies.flat_map(|body| body.split(" fn ").skip(1));
    signatures.map(|signature| signature.split(['(', '<']).next().unwrap()).collect()
}

#[test]
fn only_the_listed_questions_go_upward() {
    let sources = LAYERS.map(source);
    let mut found = BTreeSet::new();
    for (position, layer) in LAYERS.into_iter().enumerate() {
        let code: String = sources[position].split_whitespace().collect();
        for method in sources[position + 1..].iter().flat_map(|later| methods(later)) {
            if ["self", "scev"]
                .iter()
                .any(|receiver| code.contains(&format!("{receiver}.{method}(")))
            {
                found.insert((layer, method));
            }
        }
    }
    assert_eq!(found, BTreeSet::from(UPWARD));
}
