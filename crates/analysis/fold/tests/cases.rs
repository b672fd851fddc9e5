//! The simplifier on the functions in `cases/`, which state what they expect.
//!
//! `@becomes(value, simpler)` says what its first argument simplifies to, and `@stays(...)` that
//! none of its arguments simplifies.

use gyre_domtree::DomTree;
use gyre_fold::{Simplified, Simplifier};
use gyre_ir::{Function, Inst, Value};
use gyre_ir_text::Document;

fn check(text: &str) {
    let document = Document::parse(text).unwrap();
    let functions = document.functions().unwrap();
    let failures: Vec<String> = functions.iter().flat_map(failures).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn failures(function: &Function<'_>) -> Vec<String> {
    let tree = DomTree::new(function);
    let simplifier = Simplifier::new(function, Some(&tree));
    let expectations = expectations(function);
    assert!(!expectations.is_empty());
    let failure = |(inst, expected): (Inst, Option<Simplified>)| {
        let found = simplifier.inst(inst);
        let name =
            String::from_utf8_lossy(function.name_text(function.name(inst.value()).unwrap()));
        (found != expected).then(|| format!("%{name} gave {found:?}, not {expected:?}"))
    };
    expectations.into_iter().filter_map(failure).collect()
}

fn expectations(function: &Function<'_>) -> Vec<(Inst, Option<Simplified>)> {
    let inst = |value: Value| function.as_inst(value).unwrap();
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let mut all = Vec::new();
    for call in insts.filter_map(|inst| function.as_call(inst)) {
        let callee = function.module().global(call.direct_callee().unwrap());
        match (callee.name().as_bytes().unwrap(), call.arguments()) {
            (b"becomes", &[value, simpler]) => {
                let constant = function.as_constant(simpler).cloned().map(Simplified::Constant);
                all.push((inst(value), constant.or(Some(Simplified::Value(simpler)))));
            }
            (b"stays", values) => all.extend(values.iter().map(|&value| (inst(value), None))),
            _ => assert!(call.intrinsic().is_some()),
        }
    }
    all
}

macro_rules! cases {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check(include_str!(concat!("cases/", stringify!($name), ".ll")));
        })*
    };
}

cases!(big_endian, control, floats, loads, members, pointers, unknown_layout);

#[test]
fn a_copy_is_simplified_with_its_own_operands() {
    let text = "
        define i1 @f(i32 %n, i32 %i) {
        entry:
          br label %header
        header:
          %counter = phi i32 [ 0, %entry ]
          %more = icmp ult i32 %counter, %n
          %odd = and i32 %counter, 1
          ret i1 %more
        }";
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let header = function.successors(function.entry())[0];
    let [phi, more, odd, _] = function.insts(header).collect::<Vec<_>>()[..] else { panic!() };
    let [n, i] = function.arguments().collect::<Vec<_>>()[..] else { panic!() };
    let mid_edit = Simplifier::mid_edit(function);
    let never = Simplified::Constant(gyre_ir::Constant::bool(false));
    assert_eq!(mid_edit.with_operands(more, &[n, n]), Some(never));
    assert_eq!(mid_edit.with_operands(more, &[i, n]), None);

    // The header may yet gain a back edge, so its phi says nothing until the edit is over.
    assert_eq!([phi, odd].map(|inst| mid_edit.inst(inst)), [None, None]);
    assert!(Simplifier::new(function, None).inst(odd).is_some());
}
