//! The facts of an edge, spelled as text.

use gyre_conditions::{Collector, Fact};
use gyre_domtree::DomTree;
use gyre_ir::{Edge, Value};
use gyre_ir_text::Document;
use gyre_loopinfo::LoopForest;

/// The facts of edge `index` of the last block in `body`, which branches to `yes` and `no`.
fn facts(body: &str, index: u32) -> Vec<String> {
    let text = format!(
        "declare {{i8, i1}} @llvm.uadd.with.overflow.i8(i8, i8)
        define void @f(i8 %x, i8 %y, i1 %c) {{\nentry:\n{body}\nyes:\nret void\nno:\nret void\n}}"
    );
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let dominators = DomTree::new(function);
    let loops = LoopForest::new(function, &dominators);
    let blocks: Vec<_> = function.blocks().collect();
    let mut collector = Collector::new(function, &dominators, &loops);
    collector.edge(Edge::new(blocks[blocks.len() - 3], index as _));
    let name =
        |value: Value| String::from_utf8_lossy(function.name_text(function.name(value).unwrap()));
    let spell = |fact: &Fact| match fact {
        Fact::Compare(predicate, left, right) => {
            format!("{} {predicate:?} {}", name(*left), name(*right))
        }
        Fact::CompareConstant(predicate, left, right) => {
            format!("{} {predicate:?} {}", name(*left), right.to_u64().unwrap())
        }
        Fact::NoOverflow(call) => format!("{} fits", name(call.value())),
        Fact::False => "false".to_owned(),
    };
    collector.finish().facts.iter().map(spell).collect()
}

#[test]
fn a_conjunction_splits_only_where_it_holds() {
    let body = "%less = icmp ult i8 %x, %y
        %zero = icmp eq i8 0, %x
        %some = xor i1 %zero, true
        %both = select i1 %less, i1 %some, i1 false
        br i1 %both, label %yes, label %no";
    assert_eq!(facts(body, 0), ["x Ult y", "x Ne 0"]);
    assert_eq!(facts(body, 1), ["both Eq 0"]);
}

#[test]
fn a_phi_brings_the_conditions_of_its_edge() {
    let body = "%less = icmp slt i8 %x, %y
        br i1 %less, label %second, label %join
        second:
        br label %join
        join:
        %both = phi i1 [ false, %entry ], [ %c, %second ]
        br i1 %both, label %yes, label %no";
    assert_eq!(facts(body, 0), ["x Slt y", "c Eq 1"]);
}

#[test]
fn a_switch_gives_its_case_or_rules_out_all() {
    let body = "switch i8 %x, label %no [ i8 3, label %yes i8 5, label %yes ]";
    assert_eq!(facts(body, 0), ["x Ne 3", "x Ne 5"]);
    assert_eq!(facts(body, 2), ["x Eq 5"]);
}

#[test]
fn a_passed_overflow_check_is_a_fact() {
    let body = "%sum = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 %y)
        %carry = extractvalue {i8, i1} %sum, 1
        br i1 %carry, label %yes, label %no";
    assert_eq!(facts(body, 1), ["sum fits"]);
}
