//! Builds `i = 0; do i += 3; while (i < 100);` and asks how often it runs.

use gyre::edit::Editor;
use gyre::ir::{BinaryOp, Builder, Flags, Function, IntPredicate, PhiMismatch, Type};
use gyre::ir::{Global, GlobalKind, Module, Signature};

fn main() -> Result<(), PhiMismatch> {
    let mut module = Module::default();
    let ty = module.types().function(Type::I32, &[]);
    let global = Global::new("count".into(), ty, GlobalKind::Function(Signature::default()));
    let id = module.add_global(global).expect("the name is free");

    let mut function = Function::new(&module, id);
    let mut b = Builder::new(&mut function);
    let [entry, body, done] = [(); 3].map(|()| b.create_block());
    let [zero, step, limit] = [0, 3, 100].map(|value| b.int(32, value));
    let later = b.placeholder(Type::I32);
    b.start_block(entry);
    b.jump(body);
    b.start_block(body);
    let counter = b.phi(Type::I32, &[zero, later], &[entry, body]).value();
    let next = b.binary(BinaryOp::Add, Flags::empty(), counter, step);
    b.replace_all_uses(later, next);
    let more = b.icmp(IntPredicate::Ult, next, limit);
    b.branch(more, body, done);
    b.start_block(done);
    b.ret(Some(next));
    b.finish()?;

    // The editor owns the analyses, and computes each when it is first asked for.
    let mut editor = Editor::new(function);
    let the_loop = editor.loops().headed_by(body).expect("the body heads a loop");
    let mut scev = editor.scev();
    let back_edges = scev.counts(the_loop).total.exact().expect("the loop is counted");
    let trips = scev.as_constant(back_edges).and_then(|count| Some(count.to_u64()? + 1));
    assert_eq!(trips, Some(34));
    Ok(())
}
