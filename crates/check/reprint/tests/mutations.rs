//! A short, seeded stand-in for the fuzzer: valid modules with pieces moved about.

use std::cell::Cell;
use std::fs;

use gyre_generate::{Features, programs, runner};
use gyre_reprint::{Rejection, check};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const CASES: u32 = 4000;

#[derive(Clone, Debug)]
enum Mutation {
    /// Puts a copy of one word in the place of another.
    Replace(Index, Index),
    /// Deletes some words in a row.
    Delete(Index, usize),
    Byte(Index, u8),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    prop_oneof![
        4 => any::<(Index, Index)>().prop_map(|(to, from)| Mutation::Replace(to, from)),
        2 => (any::<Index>(), 1..8_usize).prop_map(|(at, count)| Mutation::Delete(at, count)),
        1 => any::<(Index, u8)>().prop_map(|(at, byte)| Mutation::Byte(at, byte)),
    ]
}

fn mutate(mut bytes: Vec<u8>, mutation: &Mutation) -> Vec<u8> {
    let mut words: Vec<_> = bytes.split_inclusive(u8::is_ascii_whitespace).collect();
    let count = words.len();
    match *mutation {
        Mutation::Replace(to, from) => words[to.index(count)] = words[from.index(count)],
        Mutation::Delete(at, length) => {
            words.drain(at.index(count)..count.min(at.index(count) + length));
        }
        Mutation::Byte(at, byte) => {
            *at.get_mut(&mut bytes) = byte;
            return bytes;
        }
    }
    words.concat()
}

/// The reader's own samples, which hold every construct.
fn written_modules() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ir-text/tests/text/modules");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn damaged_modules_are_refused_or_reprinted() {
    let generated = programs(Features::all()).prop_map(|program| program.to_string());
    let damaged = (prop_oneof![generated, select(written_modules())], vec(mutation(), 1..3))
        .prop_map(|(text, mutations)| mutations.iter().fold(text.into_bytes(), mutate));
    let [valid, unreadable, invalid] = [const { Cell::new(0) }; 3];
    let count = |bytes: Vec<u8>| {
        let outcome = match check(&bytes) {
            Ok(()) => &valid,
            Err(Rejection::Syntax(_)) => &unreadable,
            Err(Rejection::Invalid(_)) => &invalid,
        };
        outcome.set(outcome.get() + 1);
        Ok(())
    };
    runner(0, CASES).run(&damaged, count).unwrap();
    let counts = [valid, unreadable, invalid].map(Cell::into_inner);
    assert!(counts.iter().all(|&count| count > 0), "some outcome was never reached: {counts:?}");
}
