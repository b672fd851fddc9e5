//! A JIT's front end: builds `for (i = 0; i < n; i++) sum += a[i]` with a bounds check that
//! deoptimizes, optimizes it, and prints it.

use gyre::edit::Editor;
use gyre::ir::{BinaryOp, Builder, Flags, Function, IntPredicate, Module, Type};
use gyre::{Level, Options, Pipeline, Print, Settings, Trips};

fn build(function: &mut Function) -> Result<(), gyre::ir::BuildError> {
    let [array, length, n] = function.arguments().collect::<Vec<_>>()[..] else { unreachable!() };
    let mut b = Builder::new(function);
    let [entry, test, check, body, fail, done] = [(); 6].map(|()| b.create_block());
    let [zero, one] = [0, 1].map(|value| b.int(64, value));
    b.start_block(entry);
    let [i_slot, sum_slot] = [(); 2].map(|()| b.alloca(Type::I64));
    b.store(zero, i_slot);
    b.store(zero, sum_slot);
    b.jump(test);
    b.start_block(test);
    let (i, sum) = (b.load(Type::I64, i_slot), b.load(Type::I64, sum_slot));
    let more = b.icmp(IntPredicate::Ult, i, n);
    b.branch(more, check, done);
    b.start_block(check);
    let is_inside = b.icmp(IntPredicate::Ult, i, length);
    b.branch(is_inside, body, fail);
    b.start_block(body);
    let address = b.address(Flags::INBOUNDS, Type::I64, array, &[i]);
    let element = b.load(Type::I64, address);
    for (slot, old, step) in [(sum_slot, sum, element), (i_slot, i, one)] {
        let new = b.binary(BinaryOp::Add, Flags::empty(), old, step);
        b.store(new, slot);
    }
    b.jump(test);
    b.start_block(fail);
    b.deoptimize(&[i, sum]);
    b.start_block(done);
    b.ret(Some(sum));
    b.finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = Module::default();
    module.set_target("x86_64-unknown-linux-gnu", None);
    let id = module.add_function("sum", Type::I64, &[Type::PTR, Type::I64, Type::I64]);
    let mut function = Function::new(&module, id.ok_or("the name is taken")?);
    build(&mut function)?;

    let pipeline = Pipeline::of_level(Level::O2, &Options::default());
    let (settings, mut log) = (Settings::default(), std::io::stderr());
    let function = gyre::optimize_function(function, &pipeline, &settings, &mut log)?;
    gyre::verify(&function)?;
    println!("{}", function.display());
    let text = gyre::module_text(&module, std::slice::from_ref(&function));
    assert!(!text.contains("alloca") && text.contains("declare i64 @llvm.experimental.deoptimize"));

    // The check is decided before the loop, which then runs on vectors.
    let vector_loop = text.split("\n\n").find(|block| block.contains("load <2 x i64>"));
    assert!(
        vector_loop.is_some_and(
            |block| block.contains("phi <2 x i64>") && block.matches("icmp").count() == 1
        )
    );

    let mut editor = Editor::new(function);
    let the_loop = editor.loops().iter().next().ok_or("the loop is gone")?;
    println!("the loop {}", Trips::of_loop(&mut editor, the_loop));
    Ok(())
}
