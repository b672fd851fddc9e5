//! What comes out after functions are changed or built.

use gyre_ir::*;
use gyre_ir_text::{Document, Names, Printed, function_text, inst_text, module_text};

use crate::{MODULES, reprint};

/// Puts an unnamed instruction first, which moves every later number up by one.
fn shift_numbers(function: &mut Function) {
    let zero = function.constant(Constant::zero(Type::I8));
    let inst = function.create_inst(Op::Freeze, Type::I8, &[zero]);
    function.insert(inst, Position::Start(function.entry()));
}

#[test]
fn block_addresses_survive_renumbering() {
    // The padding makes the writer want to flush while it still waits for `@f`.
    let module = |label: u32, first: &str| {
        let (address, padding) = (format!("ptr blockaddress(@f, %{label})"), "x".repeat(100_000));
        format!(
            "@table = global [2 x ptr] [{address}, ptr blockaddress(@f, %named)]\n\n\
             !0 = !{{!\"{padding}\"}}\n!1 = !{{{address}}}\n\n\
             define ptr @before() prefix {address} {{\n{first}  ret {address}, !k !{{{address}}}\n}}\n\n\
             define ptr @f() {{\n{first}  br label %{label}\n\n\
             {label}:\n  ret {address}\n\nnamed:\n  unreachable\n}}\n\n\
             @after = global {address}\n"
        )
    };
    let document = Document::parse(module(1, "")).unwrap();
    let mut functions = document.functions().unwrap();
    let f = &mut functions[1];
    assert_eq!(
        f.blocks().map(|block| f.is_address_taken(block)).collect::<Vec<_>>(),
        [false, true, true]
    );
    f.set_block_name(f.block_with_label(&"named".into()).unwrap(), None);
    functions.iter_mut().for_each(shift_numbers);
    assert_eq!(document.to_text(&functions), module(2, "  %1 = freeze i8 0\n"));
}

#[test]
fn derived_names_give_way() {
    let text = "define void @f(i8 %a) { x: %a1 = freeze i8 %a %b = freeze i8 %a %c = freeze i8 %a ret void }";
    let document = Document::parse(text).unwrap();
    let function = &mut document.functions().unwrap()[0];
    let insts: Vec<Inst> = function.insts(function.entry()).collect();
    for (&inst, wish) in insts[1..].iter().zip(["a", "x y"]) {
        let name = function.loose_name(wish);
        function.set_name(inst.value(), Some(name));
    }
    let names = Names::new(function);
    let spelled: Vec<_> =
        insts[..3].iter().map(|inst| names.value(function, inst.value())).collect();
    assert_eq!(spelled, ["%a1", "%a2", "%\"x y\""]);
    assert_eq!(names.block(function.entry()), "%x");
    assert_eq!(inst_text(function, insts[1]), "%a2 = freeze i8 %a");
}

/// Gives the terminator a new loop id that leads to one more new node, and leaves one unused.
fn add_loop_id(function: &mut Function) {
    let tuple = |distinct, operands| MdNode::Tuple { distinct, operands };
    function.add_node(|_| tuple(false, Vec::new()));
    let name = function.global().name().as_bytes().unwrap();
    let hint = function.add_node(|_| tuple(false, vec![MdOperand::String(name.into())]));
    let id =
        function.add_node(|own| tuple(true, vec![MdOperand::Node(own), MdOperand::Node(hint)]));
    function.set_attachment(function.terminator(function.entry()), MdKind::Loop, Some(id));
}

#[test]
fn additions_are_numbered_in_input_order_whatever_thread_prints_them() {
    let document =
        Document::parse("define void @f() { ret void } define void @g() { ret void } !4 = !{}")
            .unwrap();
    let print = |id| {
        let (mut function, mut printed) = (document.function(id).unwrap(), Printed::default());
        add_loop_id(&mut function);
        // Nothing calls it, so it is not declared.
        document.module().declare_intrinsic("llvm.trap", function.global().value_type);
        document.printer().print(&function, &mut printed);
        printed
    };
    let on_thread = |id| std::thread::scope(|scope| scope.spawn(|| print(id)).join().unwrap());
    let backwards: Vec<Printed> = document.definitions().rev().map(on_thread).collect();
    let mut writer = document.writer(Vec::new());
    backwards.iter().rev().for_each(|printed| writer.write(printed).unwrap());
    assert_eq!(
        String::from_utf8(writer.finish().unwrap()).unwrap(),
        "define void @f() {\n  ret void, !llvm.loop !5\n}\n\n\
         define void @g() {\n  ret void, !llvm.loop !7\n}\n\n\
         !4 = !{}\n\n\
         !5 = distinct !{!5, !6}\n!6 = !{!\"f\"}\n!7 = distinct !{!7, !8}\n!8 = !{!\"g\"}\n"
    );
}

#[test]
fn a_large_function_is_numbered_like_a_small_one() {
    let filler = "  fence seq_cst\n".repeat(10_000);
    let module = |[f, g]: [&str; 2]| {
        format!(
            "define void @f() {{\n{filler}  ret void{f}\n}}\n\n\
             define void @g() {{\n{filler}  ret void{g}\n}}\n"
        )
    };
    let document = Document::parse(module(["", ""])).unwrap();
    let mut functions = document.functions().unwrap();
    functions.iter_mut().for_each(add_loop_id);
    assert_eq!(
        document.to_text(&functions),
        module([", !llvm.loop !0", ", !llvm.loop !2"])
            + "\n!0 = distinct !{!0, !1}\n!1 = !{!\"f\"}\n!2 = distinct !{!2, !3}\n!3 = !{!\"g\"}\n"
    );
}

#[test]
fn one_function_prints_with_its_new_nodes() {
    let document = Document::parse("define internal void @f() cold { ret void } !0 = !{}").unwrap();
    let function = &mut document.functions().unwrap()[0];
    add_loop_id(function);
    assert_eq!(
        function_text(function),
        "define internal void @f() cold {\n  ret void, !llvm.loop !1\n}\n\n\
         !1 = distinct !{!1, !2}\n!2 = !{!\"f\"}\n"
    );
}

#[test]
fn a_decoded_node_prints_as_it_was_written() {
    let document = Document::parse(MODULES[2]).unwrap();
    for number in 0..10 {
        let mut function = document.functions().unwrap().remove(0);
        let node = document.module().node(Md::new(MdOrigin::Numbered(number))).unwrap();
        let copy = function.add_node(|_| node);
        function.set_location(function.terminator(function.entry()), Some(copy));
        let text = function_text(&function);
        let line = text.lines().last().unwrap().replace("!10 =", &format!("!{number} ="));
        assert!(MODULES[2].lines().any(|original| original == line), "{line}");
    }
}

#[test]
fn a_module_built_in_memory_prints() {
    let mut module = Module::default();
    module.set_target("x86_64-linux", Some("e-i64:64".parse().unwrap()));
    let types = module.types();
    types.define_struct("cell".into(), StructType { fields: [Type::I8][..].into(), packed: false });
    let (cell, unary) =
        (types.intern(&Compound::Named("cell".into())), types.function(Type::I8, &[Type::I8]));
    let variable = GlobalKind::Variable(Variable { is_constant: true, ..Variable::default() });
    let function = GlobalKind::Function(Signature::default());
    let globals = [
        Global::new("zero".into(), cell, variable.clone()).with_initializer(Constant::zero(cell)),
        Global::new("outside".into(), Type::I8, variable),
        Global::new("declared".into(), unary, function.clone()),
        Global::new("defined".into(), unary, function),
    ];
    let [.., id] = globals.map(|global| module.add_global(global).unwrap());
    let mut function = Function::new(&module, id);
    let mut builder = Builder::new(&mut function);
    let (entry, argument) = (builder.create_block(), builder.arguments().next());
    builder.start_block(entry);
    builder.ret(argument);
    builder.finish().unwrap();
    let text = module_text(&module, &[function]);
    assert_eq!(
        text,
        "target datalayout = \"e-i64:64\"\ntarget triple = \"x86_64-linux\"\n%cell = type { i8 }\n\
         @zero = constant %cell zeroinitializer\n@outside = external constant i8\n\
         declare i8 @declared(i8)\n\ndefine i8 @defined(i8 %0) {\n  ret i8 %0\n}\n"
    );
    reprint(text).unwrap();
}
