//! Faults that only a builder or a pass can make, since assembly cannot spell them.

use gyre_domtree::DomTree;
use gyre_ir::*;
use gyre_verify::{LinkError, Problem, Verifier, check_links};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn module() -> Module {
    let mut module = Module::default();
    let ty = module.types().function(Type::VOID, &[Type::I32, Type::I1, Type::PTR]);
    module.add_global(Global::new("f".into(), ty, GlobalKind::Function(Signature::default())));
    module
}

/// Builds a function, starting in its entry block.
fn build<'m>(
    module: &'m Module,
    body: impl FnOnce(&mut Builder<'_, 'm>, [Value; 3]),
) -> Function<'m> {
    let mut function = Function::new(module, module.global_ids().next().unwrap());
    let arguments = function.arguments().collect::<Vec<_>>().try_into().unwrap();
    let mut b = Builder::new(&mut function);
    let entry = b.create_block();
    b.start_block(entry);
    body(&mut b, arguments);
    // A phi that cannot be matched with its edges is left for the verifier to find.
    _ = b.finish();
    function
}

fn problem(body: impl FnOnce(&mut Builder<'_, '_>, [Value; 3])) -> Option<Problem> {
    let module = module();
    let function = build(&module, body);
    Verifier::default().verify(&function, &DomTree::new(&function)).err().map(|it| it.problem)
}

/// The problem of a function that returns after `body`.
fn problem_before_return(body: impl FnOnce(&mut Builder<'_, '_>, [Value; 3])) -> Option<Problem> {
    problem(|b, arguments| {
        body(b, arguments);
        b.ret(None);
    })
}

#[test]
fn blocks_need_one_fitting_terminator() {
    assert_eq!(problem_before_return(|_, _| {}), None);
    assert_eq!(problem(|_, _| {}), Some(Problem::MissingTerminator));
    assert_eq!(
        problem(|b, [x, ..]| _ = b.append(Op::Freeze, Type::I32, &[x])),
        Some(Problem::MissingTerminator)
    );
    assert_eq!(problem_before_return(|b, _| _ = b.ret(None)), Some(Problem::EarlyTerminator));
    assert_eq!(
        problem(|b, _| _ = b.append(Op::Jump, Type::VOID, &[])),
        Some(Problem::SuccessorCount)
    );
    let to_nowhere = problem(|b, _| {
        let unplaced = b.create_block();
        b.jump(unplaced);
    });
    assert_eq!(to_nowhere, Some(Problem::MissingSuccessor));
}

#[test]
fn operands_and_flags_must_suit_the_operation() {
    let add = Op::Binary(BinaryOp::Add);
    assert_eq!(
        problem_before_return(|b, [x, ..]| _ = b.append(add, Type::I32, &[x])),
        Some(Problem::OperandCount)
    );
    let mixed = problem_before_return(|b, [x, c, _]| _ = b.append(add, Type::I32, &[x, c]));
    assert!(matches!(mixed, Some(Problem::Operand(1, _))));
    let widened = problem_before_return(|b, [x, ..]| _ = b.append(add, Type::I64, &[x, x]));
    assert!(matches!(widened, Some(Problem::Result(_))));
    let flagged = problem_before_return(|b, [x, ..]| _ = b.binary(BinaryOp::Or, Flags::NSW, x, x));
    assert_eq!(flagged, Some(Problem::Flags));
    let starved = problem_before_return(|b, [x, ..]| _ = b.append(Op::Phi, Type::I32, &[x]));
    assert_eq!(starved, Some(Problem::PhiInputCount));
}

#[test]
fn calls_and_returns_must_suit_their_function_type() {
    let call_with = |count| {
        problem_before_return(|b, [x, c, p]| {
            let ty = b.types().function(Type::VOID, &[Type::I32, Type::I32]);
            let site = b.module().intern_call_site(&CallSite::plain(ty, count));
            b.append(Op::Call(site), Type::VOID, &[p, x, c][..=count]);
        })
    };
    assert_eq!(call_with(1), Some(Problem::ArgumentCount));
    assert_eq!(call_with(2), Some(Problem::ArgumentType(1)));
    assert_eq!(problem(|b, [x, ..]| _ = b.ret(Some(x))), Some(Problem::ReturnType));
}

#[test]
fn operands_must_be_in_the_body() {
    let unresolved = problem_before_return(|b, [x, ..]| {
        let later = b.placeholder(Type::I32);
        b.binary(BinaryOp::Add, Flags::empty(), x, later);
    });
    assert_eq!(unresolved, Some(Problem::Undefined(1)));
    let erased = problem_before_return(|b, [x, ..]| {
        let gone = b.append(Op::Freeze, Type::I32, &[x]);
        b.erase(gone);
        b.append(Op::Freeze, Type::I32, &[gone.value()]);
    });
    assert_eq!(erased, Some(Problem::Undefined(0)));
}

#[test]
fn a_use_from_outside_the_body_is_a_broken_link() {
    let module = module();
    let mut function = build(&module, |b, _| _ = b.ret(None));
    let x = function.arguments().next().unwrap();
    let stray = function.create_inst(Op::Freeze, Type::I32, &[x]);
    assert_eq!(check_links(&function), Err(LinkError::Uses(x)));
    function.insert(stray, Position::Start(function.entry()));
    assert_eq!(check_links(&function), Ok(()));
    let (entry, unplaced) = (function.entry(), function.create_block());
    let edge = function.add_edge(unplaced, entry, |_, _| x);
    assert_eq!(check_links(&function), Err(LinkError::Edge(edge)));
}

fn some_types(types: &Types) -> Vec<Type> {
    let vector = |element, scalable| types.intern(&Compound::Vector { element, len: 2, scalable });
    let mut all = vec![Type::VOID, Type::I1, Type::I32, Type::PTR, Type::TOKEN, Type::METADATA];
    all.extend([vector(Type::I32, false), vector(Type::PTR, true), Type::float(FloatKind::Half)]);
    all.extend([
        types.tuple(&[Type::I32, Type::I1]),
        types.intern(&Compound::Named("opaque".into())),
    ]);
    all
}

fn some_ops(module: &Module, ty: Type, callee: Type, arity: usize) -> Vec<Op> {
    use Op::*;
    let access =
        Access { ordering: (arity == 1).then_some(Ordering::Monotonic), ..Access::default() };
    let path = module.intern_indices(&vec![1; arity]);
    let site = module.intern_call_site(&CallSite::plain(callee, arity));
    let mut all = vec![Binary(BinaryOp::Add), FNeg, ICmp(IntPredicate::Eq), Select, Freeze, Phi];
    all.extend([GetElementPtr(ty), Load(access), Store(access), Fence(access), VaArg, Resume]);
    all.extend([AtomicRmw(RmwOp::Xchg, access), ExtractElement, InsertElement, ShuffleVector]);
    all.extend([ExtractValue(path), InsertValue(path), Call(site), Invoke(site), CallBr(site)]);
    all.extend([LandingPad { cleanup: false }, CatchPad, CleanupPad, CatchRet, CleanupRet]);
    all.extend([Ret, Jump, Branch, Switch, IndirectBr, CatchSwitch { unwinds_to_caller: false }]);
    all.extend([Alloca { ty, align: None, inalloca: false, swifterror: false }, Unreachable]);
    all.extend([CmpXchg { access, failure: Ordering::Acquire, weak: false }]);
    all.extend([CastOp::BitCast, CastOp::Trunc, CastOp::PtrToAddr].map(Cast));
    all
}

proptest! {
    #![proptest_config(Config {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    /// The verifier stops at the first fault, so each function has one arbitrary instruction.
    #[test]
    fn any_instruction_is_judged_without_a_panic(
        [op, result, source, arity]: [usize; 4],
        operands in prop::collection::vec(any::<usize>(), 0..5),
        targets in prop::collection::vec(0..3usize, 0..3),
    ) {
        let module = module();
        let types = some_types(module.types());
        let (result, source) = (types[result % types.len()], types[source % types.len()]);
        let callee = module.types().function(result, &vec![source; arity % 4]);
        let ops = some_ops(&module, source, if arity % 7 == 0 { source } else { callee }, arity % 4);
        let op = ops[op % ops.len()];
        let function = build(&module, |b, arguments| {
            let mut pool = arguments.to_vec();
            pool.push(b.placeholder(Type::I32));
            pool.extend(types.iter().map(|&ty| b.constant(Constant::zero(ty))));
            for name in ["llvm.memcpy", "llvm.abs", "llvm.experimental.deoptimize"] {
                pool.push(b.constant(module.address_of(module.declare_intrinsic(name, callee))));
            }
            let operands: Vec<Value> = operands.iter().map(|it| pool[it % pool.len()]).collect();
            let blocks = [b.entry(), b.create_block(), b.create_block()];
            let targets: Vec<Block> = targets.iter().map(|&it| blocks[it]).collect();
            if op.is_terminator() {
                b.terminate(op, result, &operands, &targets);
            } else {
                b.append(op, result, &operands);
                b.jump(blocks[1]);
            }
            b.start_block(blocks[1]);
            b.ret(None);
        });
        match Verifier::default().verify(&function, &DomTree::new(&function)) {
            Ok(()) => assert_eq!(check_links(&function), Ok(())),
            Err(error) => assert!(error.inst().is_some_and(|inst| function.has_inst(inst))),
        }
    }
}
