//! LLVM reads our YAML and Graphviz our DOT, whatever the names.

use gyre_report::Record;

use crate::{Desk, ODD_NAMES, OPT, assert_has};

#[test]
fn llvm_reads_every_remark() {
    let desk = Desk::with("in.ll", ODD_NAMES);
    desk.run(OPT, "-O2 in.ll -disable-output -pass-remarks-output=out.yaml");
    desk.run(
        OPT,
        "-O2 in.ll -disable-output -pass-remarks-output=out.ron -pass-remarks-format=ron",
    );
    let records: Vec<Record> = ron::de::from_bytes(&desk.read("out.ron")).unwrap();
    assert!(records.iter().any(|it| it.function.starts_with("two\n--- !Passed\n")));
    let total = desk.run("llvm-remarkutil-22", "count --parser=yaml --group-by=total out.yaml");
    assert_has(&total, &[&format!("Total,{}\n", records.len())]);
    let functions =
        desk.run("llvm-remarkutil-22", "count --parser=yaml --group-by=function out.yaml");
    assert_has(&functions, &["\nnull,", "</script><img", "s: [a, {b}] #c,"]);
    assert_eq!(functions.lines().count(), 5, "{functions}");
    let sources = desk.run("llvm-remarkutil-22", "count --parser=yaml --group-by=source out.yaml");
    assert_has(&sources, &["a, b}: <i>é.c,"]);
}

#[test]
fn graphviz_shows_names_as_text() {
    let long_block =
        "%x = add i8 0, 0 ".to_owned() + &"store volatile i8 %x, ptr null ".repeat(1000);
    let desk = Desk::with(
        "in.ll",
        &format!("{ODD_NAMES} define void @long() {{ {long_block} ret void }}"),
    );
    let log = desk.run(OPT, "-passes=dot-cfg in.ll -disable-output");
    let files: Vec<_> = log.lines().map(|line| line.split('\'').nth(1).unwrap()).collect();
    assert_eq!(files.len(), 5);
    let svg = desk.run("dot", &format!("-Tsvg {}", files.join(" ")));
    assert_has(&svg, &["&lt;b&gt;&amp;amp;&lt;/b&gt;", r"\22\5CN\5C"]);
    assert_eq!(svg.matches("store volatile i8").count(), 1000);
}
