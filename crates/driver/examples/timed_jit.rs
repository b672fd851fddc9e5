//! `timed_jit RUNS` builds small functions in memory and optimizes them at `-O2`, as a JIT would,
//! and prints a row for each to standard error. `cargo xtask bench jit` runs it.

use std::error::Error;
use std::time::Instant;
use std::{env, io};

use gyre::ir::{BinaryOp, Builder, Flags, Function, IntPredicate, Module, Type, Value};
use gyre::{Level, Options, Pipeline, Settings};

/// Writes the body of a function of an array, its length and a number.
type Body = fn(&mut Builder, [Value; 3]);
/// Makes the next total from the last one and an element.
type Step = fn(&mut Builder, Value, Value) -> Value;

const FUNCTIONS: [(&str, Body); 3] = [
    ("one checked access", access),
    ("a checked loop that hashes", |b, arguments| fold(b, arguments, hash)),
    ("a checked loop that sums, on vectors", |b, arguments| fold(b, arguments, sum)),
];

fn main() -> Result<(), Box<dyn Error>> {
    let runs: usize = env::args().nth(1).ok_or("usage: timed_jit RUNS")?.parse()?;
    let (pipeline, settings) =
        (Pipeline::of_level(Level::O2, &Options::default()), Settings::default());
    for (name, body) in FUNCTIONS {
        let mut module = Module::default();
        module.set_target("x86_64-unknown-linux-gnu", None);
        let id = module.add_function("f", Type::I64, &[Type::PTR, Type::I64, Type::I64]);
        let id = id.ok_or("the name is taken")?;
        let (mut times, mut sizes) = (Vec::new(), [0; 2]);
        for _ in 0..runs.max(1) {
            let (start, mut function) = (Instant::now(), Function::new(&module, id));
            let mut arguments = function.arguments();
            let arguments = [(); 3].map(|()| arguments.next().expect("it has three"));
            let mut builder = Builder::new(&mut function);
            body(&mut builder, arguments);
            builder.finish()?;
            let before = size(&function);
            let function =
                gyre::optimize_function(function, &pipeline, &settings, &mut io::sink())?;
            times.push(start.elapsed().as_micros());
            sizes = [before, size(&function)];
        }
        let ([before, after], first) = (sizes, times[0]);
        times.sort_unstable();
        eprintln!("{name}\t{before}\t{after}\t{first} µs\t{} µs", times[times.len() / 2]);
    }
    Ok(())
}

fn size(function: &Function) -> usize {
    function.blocks().flat_map(|block| function.insts(block)).count()
}

fn access(b: &mut Builder, [array, length, index]: [Value; 3]) {
    let entry = b.create_block();
    b.start_block(entry);
    let element = checked_load(b, array, length, index);
    b.ret(Some(element));
}

/// `for (i = 0; i < n; i++) total = step(total, array[i])`, with its variables in stack slots.
fn fold(b: &mut Builder, [array, length, n]: [Value; 3], step: Step) {
    let [entry, test, body, done] = [(); 4].map(|()| b.create_block());
    let [zero, one] = [0, 1].map(|value| b.int(64, value));
    b.start_block(entry);
    let slots = [(); 2].map(|()| b.alloca(Type::I64));
    for slot in slots {
        b.store(zero, slot);
    }
    b.jump(test);
    b.start_block(test);
    let [i, total] = slots.map(|slot| b.load(Type::I64, slot));
    let more = b.icmp(IntPredicate::Ult, i, n);
    b.branch(more, body, done);
    b.start_block(body);
    let element = checked_load(b, array, length, i);
    for (slot, next) in slots.into_iter().zip([sum(b, i, one), step(b, total, element)]) {
        b.store(next, slot);
    }
    b.jump(test);
    b.start_block(done);
    b.ret(Some(total));
}

/// Loads `array[index]`, or deoptimizes if that is past its end.
fn checked_load(b: &mut Builder, array: Value, length: Value, index: Value) -> Value {
    let [inside, outside] = [(); 2].map(|()| b.create_block());
    let is_inside = b.icmp(IntPredicate::Ult, index, length);
    b.branch(is_inside, inside, outside);
    b.start_block(outside);
    b.deoptimize(&[index]);
    b.start_block(inside);
    let address = b.address(Flags::INBOUNDS, Type::I64, array, &[index]);
    b.load(Type::I64, address)
}

fn sum(b: &mut Builder, total: Value, element: Value) -> Value {
    b.binary(BinaryOp::Add, Flags::empty(), total, element)
}

fn hash(b: &mut Builder, total: Value, element: Value) -> Value {
    let factor = b.int(64, 31);
    let scaled = b.binary(BinaryOp::Mul, Flags::empty(), total, factor);
    b.binary(BinaryOp::Xor, Flags::empty(), scaled, element)
}
