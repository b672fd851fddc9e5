//! Each option and kind of directive accepts what it should and rejects what it should.

use std::fs;
use std::process::Command;

fn passes(options: &[&str], checks: &str, input: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("checks"), checks).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_FileCheck"));
    command.current_dir(folder.path()).args(["checks", "--input-file=input"]).args(options);
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    output.status.success()
}

#[test]
fn directives() {
    for (checks, good, bad) in [
        ("CHECK: a\nCHECK: b\n", "a\nx\nb\n", "b\na\n"),
        ("CHECK: a\nCHECK-NEXT: b\n", "a\nb\n", "a\nx\nb\n"),
        ("CHECK: a\nCHECK-SAME: b\n", "a b\n", "a\nb\n"),
        ("CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b\n", "a\n\nb\n", "a\nx\nb\n"),
        ("CHECK: a\nCHECK-NOT: x\nCHECK: b\n", "a\nb\nx\n", "a\nx\nb\n"),
        ("CHECK-NOT: a  b\n", "ab\n", "a \t b\n"),
        (";RUN: CHECK: x\r\n; CHECK: a\r\n;CHECK-NEXT: b\r\nc;CHECK: c", "a\nb\nc", "a\nc\n"),
        ("CHECK: a\nNO-CHECK: x\n#CHECK: b;CHECK: c\n", "a\nb;CHECK: c\n", "a\n"),
        ("  CHECK: a\n\tCHECK: b\n", "a\nb\n", "a\n"),
        ("CHECK-DAG: a\nCHECK-DAG: b\n", "b\na\n", "b\nb\n"),
        ("CHECK-COUNT-2: a\n", "a\na\n", "a\n"),
        ("CHECK-LABEL: f:\nCHECK: a\nCHECK-LABEL: g:\n", "f:\na\ng:\n", "f:\ng:\na\n"),
        ("CHECK: [[V:%[a-z]+]] =\nCHECK: ret [[V]]\n", "%x =\nret %x\n", "%x =\nret %y\n"),
        ("CHECK{LITERAL}: [[2 x i8]]\n", "[[2 x i8]]\n", "[[3 x i8]]\n"),
    ] {
        assert!(passes(&[], checks, good), "{checks}");
        assert!(!passes(&[], checks, bad), "{checks}");
    }
}

#[test]
fn each_option_changes_the_verdict() {
    for (option, checks, input, verdict) in [
        ("-check-prefix=A", "A: a\nCHECK: b\n", "a\n", true),
        ("--check-prefixes=CHECK,A", "CHECK: a\nA: b\n", "a\n", false),
        ("--implicit-check-not=x", "CHECK: a\n", "a\nx\n", false),
        ("-DV=a", "CHECK: [[V]]\n", "a\n", true),
        ("--allow-empty", "CHECK-NOT: a\n", "", true),
        ("--match-full-lines", "CHECK: a\n", "ab\n", false),
        ("--strict-whitespace", "CHECK: a b\n", "a  b\n", false),
    ] {
        assert_eq!(passes(&[option], checks, input), verdict, "with {option}");
        assert_eq!(passes(&[], checks, input), !verdict, "without {option}");
    }
}

#[test]
fn a_prefix_without_directives_fails() {
    assert!(!passes(&[], "no directive\n", "a\n"));
    assert!(!passes(&["--check-prefixes=A,B"], "A: a\n", "a\n"));
    assert!(passes(&["--check-prefixes=A,B", "--allow-unused-prefixes"], "A: a\n", "a\n"));
}
