//! Builds each regex engine for each pattern and searches generated text with it.

use regex_automata::nfa::thompson::{backtrack::BoundedBacktracker, pikevm::PikeVM};
use regex_automata::{Match, dfa, hybrid, meta};

use crate::harness::{Random, generate_text, report};

const PATTERNS: [&str; 8] = [
    r"[a-z]+ing",
    r"([0-9]{1,3})\.([0-9]{1,3})",
    r"(?i)LATCH|header|exit|preheader|guard",
    r"(?m)^([a-z]+) .*([0-9])$",
    r"(?-u:\b)([a-z]+)@([a-z]+)(?-u:\b)",
    r"\p{Greek}+",
    r"(a|e|i|o)[a-z]{2,4}?(r|t)",
    r"peeling",
];

pub fn run(random: &mut Random) {
    let text = generate_text(random, 1000);
    for pattern in PATTERNS {
        println!("pattern {pattern}");
        report_captures(pattern, &text);
        report_engines(pattern, &text);
    }
    let set = meta::Regex::new_many(&PATTERNS).unwrap();
    report("set", set.find_iter(&text).flat_map(|m| [m.pattern().as_usize(), m.end()]));
}

fn report_captures(pattern: &str, text: &str) {
    let regex = meta::Regex::new(pattern).unwrap();
    let groups = regex.captures_iter(text).flat_map(|found| found.iter().collect::<Vec<_>>());
    report("captures", groups.flatten().flat_map(|span| [span.start, span.end]));
    report("split", regex.split(text).map(|span| span.len()));
}

fn report_engines(pattern: &str, text: &str) {
    let pike = PikeVM::new(pattern).unwrap();
    report_matches("pike", pike.find_iter(&mut pike.create_cache(), text));

    let backtracker = BoundedBacktracker::new(pattern).unwrap();
    let start = &text[..text.floor_char_boundary(backtracker.max_haystack_len())];
    let mut cache = backtracker.create_cache();
    report_matches("backtrack", backtracker.try_find_iter(&mut cache, start).map(Result::unwrap));

    let lazy = hybrid::regex::Regex::new(pattern).unwrap();
    report_matches("lazy", lazy.find_iter(&mut lazy.create_cache(), text));

    let minimal = dfa::dense::Config::new().minimize(true);
    let dense = dfa::regex::Builder::new().dense(minimal).build(pattern).unwrap();
    report_matches("dense", dense.find_iter(text));

    let sparse = dfa::regex::Regex::new_sparse(pattern).unwrap();
    report_matches("sparse", sparse.find_iter(text));
}

fn report_matches(engine: &str, matches: impl Iterator<Item = Match>) {
    report(engine, matches.flat_map(|found| [found.start(), found.end()]));
}
