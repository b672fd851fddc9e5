//! What passes see of a module that was read.

use gyre_ir::*;
use gyre_ir_text::Document;

use crate::MODULES;

fn global<'d>(document: &'d Document, name: &str) -> (GlobalId, &'d Global) {
    let id = document.module().find_named(name.as_bytes()).unwrap();
    (id, document.module().global(id))
}

fn function_attributes(attributes: &str, groups: &str) -> AttributeSet {
    let document = Document::parse(format!("declare void @f() {attributes} {groups}")).unwrap();
    let signature = global(&document, "f").1.signature().unwrap();
    document.module().attributes(signature.function).clone()
}

#[test]
fn memory_effects() {
    let (none, read, write) = (ModRef::empty(), ModRef::READ, ModRef::WRITE);
    let of = |attributes, groups| {
        let memory = function_attributes(attributes, groups).memory;
        [memory.arguments, memory.inaccessible, memory.other]
    };
    assert_eq!(of("nounwind #7", ""), [ModRef::all(); 3]);
    assert_eq!(of("readnone", ""), [none; 3]);
    assert_eq!(of("argmemonly readonly", ""), [read, none, none]);
    assert_eq!(of("memory(errnomem: write, target_mem1: read)", ""), [none, read, write]);
    assert_eq!(of("#0", "attributes #0 = { memory(read, argmem: none) }"), [none, read, read]);
    // The group overrides the keyword in LLVM, so the keyword alone must not be believed.
    assert_eq!(of("readnone #0", "attributes #0 = { memory(write) }"), [write; 3]);
}

#[test]
fn groups_are_resolved_and_keep_their_spelling() {
    let groups = r#"attributes #1 = { cold } attributes #1 = { "denormal-fp-math-f32"="dynamic" }"#;
    let set = function_attributes("minsize  #1", groups);
    assert!(
        set.has(Attribute::MinSize) && set.has(Attribute::Cold) && !set.has(Attribute::OptNone)
    );
    assert!(set.flushes_denormals);
    assert_eq!(set.spelling(), Some(&b"minsize #1"[..]));
    assert!(!function_attributes(r#""denormal-fp-math"="ieee,ieee""#, "").flushes_denormals);
}

#[test]
fn parameter_attributes() {
    let text = "declare void @f(ptr align(8) dereferenceable(24) captures(none) sret(i64),
                  ptr captures(ret: address) dereferenceable_or_null(2) alignstack(16), i8 range(i8 -1, 4))";
    let document = Document::parse(text).unwrap();
    let params = &global(&document, "f").1.signature().unwrap().params;
    let [first, second, third] = [0, 1, 2].map(|n| document.module().attributes(params[n]));
    assert_eq!((first.align, first.dereferenceable), (Align::from_bytes(8), 24));
    assert_eq!(
        (first.pointee, second.dereferenceable_or_null, second.align),
        (Some(Type::I64), 2, None)
    );
    assert!(first.has(Attribute::NoCapture) && !second.has(Attribute::NoCapture));
    assert_eq!(third.range, Some((Int::new(8, 255), Int::new(8, 4))));
}

#[test]
fn globals_and_initializers() {
    let document = Document::parse(MODULES[0]).unwrap();
    let (module, (ahead, _)) = (document.module(), global(&document, "ahead"));
    let table = module.constant_contents(global(&document, "table").0).unwrap();
    assert_eq!(table.member(module.types(), 0), Some(module.address_of(ahead)));
    let text = module.initializer(module.find_global(&Ident::Numbered(0)).unwrap()).unwrap();
    assert_eq!(text.kind, ConstantKind::Bytes(b"a;\"\0"[..].into()));
    let (id, far) = global(&document, "far");
    assert_eq!(
        (far.linkage, far.address_space, far.is_definition),
        (Linkage::ExternWeak, AddressSpace(1), false)
    );
    assert_eq!(module.initializer(id), None);
    assert!(matches!(
        module.initializer(global(&document, "same").0).unwrap().kind,
        ConstantKind::Expr(_)
    ));
    assert!((&document).body(ahead).is_some() && (&document).body(id).is_none());
}

#[test]
fn metadata_is_decoded_on_demand() {
    let document = Document::parse(MODULES[2]).unwrap();
    let numbered = |number| Md::new(MdOrigin::Numbered(number));
    let node = |number| document.module().node(numbered(number));
    let int = |value| MdOperand::Constant(Constant::int(Int::new(32, value)));
    let version = MdOperand::String(b"Debug Info Version"[..].into());
    assert_eq!(node(2).unwrap().operands(), [int(2), version, int(3)]);
    assert_eq!(node(7).unwrap().as_location().unwrap().scope, numbered(3));
    let flags = MdOperand::Literal("DISPFlagDefinition | DISPFlagOptimized".into());
    assert_eq!(node(3).unwrap().field("spFlags"), Some(&flags));
    let inline = node(4).unwrap().field("types").unwrap().as_node().unwrap();
    assert_eq!(document.module().node(inline).unwrap().operands(), [MdOperand::Null]);
    assert_eq!(node(10), None);
}

#[test]
fn result_types_are_derived() {
    let document = Document::parse(MODULES[1]).unwrap();
    let functions = document.functions().unwrap();
    let types_of = |opcode: &str| -> Vec<String> {
        let of = |function: &Function| -> Vec<String> {
            let insts =
                function.insts(function.entry()).filter(|&it| function.op(it).keyword() == opcode);
            insts.map(|it| function.types().spelling(function.ty(it.value())).into()).collect()
        };
        functions.iter().flat_map(of).collect()
    };
    assert_eq!(types_of("getelementptr"), ["ptr", "<2 x ptr>", "<2 x ptr>"]);
    assert_eq!(types_of("shufflevector"), ["<3 x i64>"]);
    assert_eq!(types_of("icmp"), ["<2 x i1>"]);
    assert_eq!(types_of("cmpxchg"), ["{ i32, i1 }"]);
}

#[test]
fn an_instruction_is_located() {
    let document =
        Document::parse("define i8 @f() {\n %x = freeze i8 1, !k !{} ; c\n ret i8 %x }").unwrap();
    let function = &document.functions().unwrap()[0];
    let source = |inst| &document.text()[document.locate(function.id(), inst).unwrap()];
    let sources: Vec<_> = function.insts(function.entry()).map(source).collect();
    assert_eq!(sources, [&b"%x = freeze i8 1, !k !{}"[..], b"ret i8 %x"]);
}

#[test]
fn a_reader_recovers_from_a_fault() {
    let text = "define i8 @bad() { %x = add i8 7, %y ret i8 [[ } define i8 @good() { %x = freeze i8 7 ret i8 %x }";
    let document = Document::parse(text).unwrap();
    let [bad, good] = ["bad", "good"].map(|name| global(&document, name).0);
    let (mut reader, mut function) = (document.reader(), Function::new(document.module(), bad));
    assert!(reader.read(bad, &mut function).is_err());
    reader.read(good, &mut function).unwrap();
    assert_eq!(
        gyre_ir_text::function_text(&function),
        "define i8 @good() {\n  %x = freeze i8 7\n  ret i8 %x\n}\n"
    );
}
