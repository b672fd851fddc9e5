//! `gyre-cc` and `gyre-cxx`, beside the clang that they stand in for.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::{Desk, assert_has, attempt, succeed};

const CC: &str = env!("CARGO_BIN_EXE_gyre-cc");
const CXX: &str = env!("CARGO_BIN_EXE_gyre-cxx");
const CLANG: &str = "clang-22";

const LEFT_TO_LLVM: &str = "using LLVM's optimizer, not Gyre, for";

const SUM: &str = "#include \"sum.h\"
int sum(const int *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}
";

const MAIN: &str = r#"#include <stdio.h>
#include "sum.h"
int main(void) { int a[] = {1, 2, 39}; printf("%d\n", sum(a, 3)); }
"#;

const COROUTINE: &str = r#"#include <coroutine>
#include <iostream>
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task speak() { std::cout << 42 << '\n'; co_return; }
int main() { speak(); }
"#;

fn desk() -> Desk {
    let desk = Desk::with("sum.c", SUM);
    desk.write("sum.h", "int sum(const int *, int);\n");
    desk.write("main.c", MAIN);
    desk
}

impl Desk {
    /// What a compiler says when `GYREFLAGS` is set.
    fn compile_with(&self, flags: &str, arguments: &str) -> String {
        succeed(self.command(CC, arguments).env("GYREFLAGS", flags))
    }

    fn answer(&self, program: &str) -> String {
        self.run(self.0.path().join(program).to_str().unwrap(), "")
    }
}

#[test]
fn the_code_is_that_of_gyre_at_the_users_level() {
    let desk = desk();
    for level in ["-O1", "-O2", "-O3", "-Os"] {
        desk.run(CLANG, &format!("{level} -Xclang -disable-llvm-passes -S -emit-llvm sum.c"));
        desk.run(crate::OPT, &format!("{level} sum.ll -o sum.ll"));
        desk.run(CLANG, &format!("{level} -Xclang -disable-llvm-passes -c sum.ll -o by_hand.o"));
        assert_eq!(desk.run(CC, &format!("{level} -c sum.c")), "");
        assert!(desk.read("sum.o") == desk.read("by_hand.o"), "at {level}");
    }
}

#[test]
fn compiles_and_links_sources_assembly_and_response_files() {
    let desk = desk();
    desk.write(
        "note.S",
        "#define NAME note\n.data\nNAME: .byte 1\n.section .note.GNU-stack,\"\"\n",
    );
    desk.write("flags", "-O2 -g -gsplit-dwarf '-DODD=\"$ \\\\\"' sum.c note.S");
    fs::create_dir(desk.0.path().join("scratch")).unwrap();
    let mut command = desk.command(CC, "@flags main.c -o sum -Rpass=loop-vectorize");
    assert_has(&succeed(command.env("TMPDIR", "scratch")), &["sum.c:4:3", "vectorized"]);
    assert_eq!(desk.answer("sum"), "42\n");
    assert!(!desk.read("sum-sum.dwo").is_empty());
    assert_eq!(fs::read_dir(desk.0.path().join("scratch")).unwrap().count(), 0);
}

#[test]
fn sources_share_a_back_end_and_get_the_objects_that_they_get_alone() {
    let desk = desk();
    desk.write("pair.c", "struct p { char a, b; } p; int pair(void) { return p.b; }\n");
    desk.write("wide.c", "struct p { long a, b; } p; int wide(void) { return p.b; }\n");
    let names = ["sum", "main", "pair", "wide"];
    for (flags, back_ends) in [("-O2", 1), ("-O3 -g -MD -fPIC", 1), ("-O2 -g -gsplit-dwarf", 4)] {
        let alone = names.map(|name| {
            desk.run(CC, &format!("{flags} -c {name}.c"));
            let object = desk.read(&format!("{name}.o"));
            desk.write(&format!("{name}.o"), "stale");
            object
        });
        let mut command = desk.command(CC, &format!("{flags} -c sum.c main.c pair.c wide.c"));
        let logs = tempfile::tempdir().unwrap();
        // The loader writes a log for each process: gyre-cc, the driver, four front ends, and the rest.
        succeed(
            command.env("LD_DEBUG", "statistics").env("LD_DEBUG_OUTPUT", logs.path().join("log")),
        );
        assert_eq!(fs::read_dir(logs.path()).unwrap().count(), 6 + back_ends, "for {flags}");
        assert!(names.map(|name| desk.read(&format!("{name}.o"))) == alone, "for {flags}");
    }
}

#[test]
fn of_two_sources_with_one_object_the_last_holds() {
    let desk = desk();
    desk.write("sum.cpp", COROUTINE);
    desk.write("sum.cc", "int first() { return 1; }\n");
    desk.run(CXX, "-O2 -std=c++20 -c sum.cc sum.cpp");
    assert_has(&desk.run("llvm-nm-22", "sum.o"), &["speak"]);
}

#[test]
fn reads_standard_input_and_keeps_the_back_ends_flags() {
    let desk = desk();
    let mut command = desk.command(CC, "-O2 -xc - -S -o - -ffunction-sections --target=aarch64");
    command.stdin(File::open(desk.0.path().join("sum.c")).unwrap());
    assert_has(&succeed(&mut command), &[".text.sum", "w0"]);
}

#[test]
fn diagnostics_statuses_and_side_files_are_clangs() {
    let desk = desk();
    desk.write("warned.c", "int f(void) { int unused; return 0; }\n");
    desk.write("wrong.c", "int f(void) { return missing; }\n");
    desk.write("asm.c", "void f(void) {\n  __asm__(\"no such instruction\");\n}\n");
    for arguments in [
        "-O2 -Wall -c warned.c -lm",
        "-O2 wrong.c warned.c -Wall",
        "-O2 -c asm.c",
        "-O2 sum.c asm.c main.c",
        "-O2 -c absent.c",
        "-O2 -c sum.c --no-such-flag",
        "-O2 -E sum.c",
        "--version",
    ] {
        let [ours, theirs] = [CC, CLANG].map(|it| desk.command(it, arguments).output().unwrap());
        assert_eq!(ours, theirs, "for {arguments}");
    }
    let [ours, theirs] = [CC, CLANG].map(|compiler| {
        desk.run(compiler, "-O2 -c sum.c -MD -MP -MJ sum.json");
        let entry = String::from_utf8(desk.read("sum.json")).unwrap();
        (desk.read("sum.d"), entry.contains(r#""file": "sum.c""#))
    });
    assert_eq!(ours, theirs);
}

#[test]
fn the_back_ends_warnings_name_the_source_and_may_be_errors() {
    let source = "void no(void) __attribute__((warning(\"never\")));\nvoid f(void) { no(); }\n";
    let desk = Desk::with("calls.c", source);
    assert!(desk.run(CC, "-O2 -c calls.c").starts_with("calls.c: warning: call to 'no'"));
    desk.write("quiet.c", "void g(void) {}\n");
    assert_eq!(desk.run(CC, "-O2 -c quiet.c calls.c"), desk.run(CC, "-O2 -c calls.c"));
    let (is_success, text) = attempt(&mut desk.command(CC, "-O2 -c calls.c -Werror"));
    assert!(!is_success && text.starts_with("calls.c:2:16: error: call to 'no'"), "{text}");
}

#[test]
fn stack_usage_and_ir_name_the_source_and_no_scratch_file() {
    let source = "void may_throw(); void calls() noexcept { may_throw(); }\n";
    let desk = Desk::with("plain.cpp", source);
    desk.write("speak.cpp", [COROUTINE, source].concat());
    desk.write("none.cpp", "");
    desk.run(CXX, "-O2 -std=c++20 -fstack-usage -c plain.cpp speak.cpp none.cpp");
    for name in ["plain", "speak"] {
        let usage = String::from_utf8(desk.read(&format!("{name}.su"))).unwrap();
        assert_has(&usage, &[&format!("\n{name}.cpp:__clang_call_terminate\t")]);
        desk.run(CXX, &format!("-O2 -std=c++20 -S -emit-llvm {name}.cpp"));
        let heading = format!("; ModuleID = '{name}.cpp'\n");
        assert!(desk.read(&format!("{name}.ll")).starts_with(heading.as_bytes()));
    }
}

#[test]
fn diagnostics_have_colour_on_a_terminal() {
    let desk = Desk::with("warned.c", "int f(void) { int unused; return 0; }\n");
    let mut terminal = desk.command("script", "--quiet --return /dev/null --command");
    terminal.arg(format!("{CC} -O2 -Wall -c warned.c")).env("TERM", "xterm").env_remove("NO_COLOR");
    assert_has(&succeed(&mut terminal), &["\x1b[", "unused variable"]);
}

#[test]
fn a_failure_leaves_no_stale_output() {
    let desk = desk();
    desk.run(CC, "-O2 -c sum.c");
    let (is_success, text) = attempt(desk.command(CC, "-O2 -c sum.c").env("GYREFLAGS", "-explian"));
    assert!(!is_success && !desk.0.path().join("sum.o").exists());
    assert_has(&text, &["unknown flag `-explian`", "GYREFLAGS"]);
    let (is_success, text) = attempt(&mut desk.command(CC, "-O2 main.c"));
    assert!(!is_success);
    assert_has(&text, &["undefined reference to `sum'", "failed"]);
}

/// Gyre may take a file only if its flags add no pass to those of plain `-O2`.
#[test]
fn every_flag_that_adds_a_pass_gets_llvms_passes() {
    let desk = desk();
    desk.write("empty.profile", "sum:1:1\n 1: 1\n");
    let passes = |flags: &str| -> BTreeSet<String> {
        let text = desk.run(CLANG, &format!("-O2 -c sum.c {flags} -mllvm -print-pipeline-passes"));
        text.split([',', '(', ')', '\n']).map(|it| it.split('<').next().unwrap().into()).collect()
    };
    let plain = passes("");
    let mut count = 0;
    for flags in include_str!("inputs/clang_flags.txt").lines() {
        let adds_pass = !passes(flags).is_subset(&plain);
        let said = desk.run(CC, &format!("-O2 -c sum.c {flags}"));
        assert!(!adds_pass || said.contains(LEFT_TO_LLVM), "{flags} is dropped");
        assert!(said.lines().count() <= 1, "{flags}: {said}");
        count += usize::from(adds_pass);
    }
    assert!(count >= 15, "only {count} flags add a pass");
}

#[test]
fn instrumentation_reaches_the_object() {
    let desk = desk();
    for (flag, symbol) in [
        ("-fsanitize=address", "__asan_report_load4"),
        ("--coverage", "llvm_gcda_start_file"),
        ("-finstrument-functions", "__cyg_profile_func_enter"),
        ("-pg", "mcount"),
        ("-fstack-protector-all", "__stack_chk_fail"),
    ] {
        desk.run(CC, &format!("-O2 -c sum.c {flag}"));
        assert_has(&desk.run("llvm-nm-22", "sum.o"), &[symbol]);
    }
}

#[test]
fn both_names_for_cxx_link_its_library_and_split_coroutines() {
    let desk = Desk::with("speak.cpp", COROUTINE);
    let link = desk.0.path().join("gyre-c++");
    symlink(CC, &link).unwrap();
    for compiler in [CXX, link.to_str().unwrap()] {
        let said = desk.run(compiler, "-O2 -std=c++20 speak.cpp");
        assert_eq!(said, format!("gyre-cc: note: speak.cpp: {LEFT_TO_LLVM} coroutines\n"));
        assert_eq!(desk.answer("a.out"), "42\n");
    }
}

#[test]
fn gyres_flags_and_clangs_remarks_speak_of_the_source() {
    let desk = desk();
    assert_has(&desk.compile_with("--explain", "-O2 -c sum.c"), &["sum.c:4:3", "vectorized"]);
    assert!(!desk.run("llvm-objdump-22", "-h sum.o").contains(".debug"));
    desk.compile_with("--report=.", "-O2 -c sum.c main.c");
    assert_has(&String::from_utf8_lossy(&desk.read("sum.c.html")), &["sum.c"]);
    assert!(!desk.read("main.c.html").is_empty());
    assert_has(
        &desk.run(CC, "-O2 -c sum.c -Rpass-missed=loop-del"),
        &["sum.c:4:3", "loop-deletion"],
    );
    assert_eq!(desk.run(CC, "-O2 -c sum.c -Rpass=loop-vectorize -fno-vectorize"), "");
    assert_eq!(desk.compile_with("-passes=sroa", "-O2 -c sum.c -Rpass=loop-vectorize"), "");
    desk.run(CC, "-O2 -c sum.c -fsave-optimization-record");
    assert_has(&String::from_utf8_lossy(&desk.read("sum.opt.yaml")), &["loop-rotate", "sum.c"]);
}

#[test]
fn a_configuration_overrides_the_level_if_it_names_any_pass() {
    let desk = desk();
    for (passes, is_vectorized) in
        [("", true), ("globaldce", false), ("inline", false), ("sroa", false)]
    {
        desk.write("own.ron", format!("(version: 1, passes: \"{passes}\")"));
        let said = desk.compile_with("--config=own.ron", "-O2 -c sum.c -Rpass=loop-vectorize");
        assert_eq!(said.contains("vectorized"), is_vectorized, "for `{passes}`");
    }
}

#[test]
fn a_missing_or_newer_clang_is_named_with_its_remedy() {
    let desk = Desk::with("clang", "#!/bin/sh\necho 'clang version 23.0.0' >&2\n");
    let (is_success, text) = attempt(desk.command(CC, "-c a.c").env("PATH", "nowhere"));
    assert!(!is_success);
    assert_has(&text, &["apt install clang-22"]);
    desk.run("cp", "clang newer");
    fs::set_permissions(desk.0.path().join("newer"), PermissionsExt::from_mode(0o755)).unwrap();
    let (is_success, text) = attempt(desk.command(CC, "-c a.c").env("GYRE_CLANG", "./newer"));
    assert!(!is_success);
    assert_has(&text, &["is clang 23", "apt install clang-22"]);
}

#[test]
fn cmake_and_meson_take_it_for_clang() {
    let desk = desk();
    desk.write("CMakeLists.txt", "project(sum C CXX)\nadd_executable(sum sum.c main.c)\n");
    desk.write("meson.build", "project('sum', 'c')\nexecutable('sum', 'sum.c', 'main.c')\n");
    for (folder, program, arguments) in [
        ("cmake", "cmake", "-Wno-dev -GNinja -B cmake -DCMAKE_BUILD_TYPE=Release"),
        ("meson", "meson", "setup meson --buildtype=release"),
    ] {
        succeed(desk.command(program, arguments).env("CC", CC).env("CXX", CXX));
        let mut build = desk.command("ninja", &format!("-C {folder}"));
        assert_has(&succeed(build.env("GYREFLAGS", "--explain")), &["sum.c:4:3"]);
        assert_eq!(desk.answer(&format!("{folder}/sum")), "42\n");
    }
}
