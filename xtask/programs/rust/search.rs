//! Compiles patterns and searches generated text, with the engine that the `regex` crate uses.

mod harness;

use regex_automata::meta::Regex;

use crate::harness::{generate_text, report};

const PATTERNS: [&str; 8] = [
    r"\w+ing",
    r"(\d{1,3})\.(\d{1,3})",
    r"(?i)LATCH|header|exit|preheader|guard",
    r"(?m)^([a-z]+) .*([0-9])$",
    r"\b([a-z]+)@([a-z]+)\b",
    r"\p{Greek}+",
    r"(a|e|i|o)[a-z]{2,4}?(r|t)",
    r"peeling",
];

fn main() {
    for mut random in harness::rounds() {
        let text = generate_text(&mut random, 90_000);
        let start = &text[..text.floor_char_boundary(text.len() / 4)];
        for pattern in PATTERNS {
            let regex = Regex::new(pattern).unwrap();
            report(pattern, regex.find_iter(&text).flat_map(|found| [found.start(), found.end()]));
            report("lines", text.lines().map(|line| regex.is_match(line).into()));
            let groups = regex.captures_iter(start).filter_map(|found| found.get_group(1));
            report("groups", groups.map(|span| span.end));
        }
    }
}
