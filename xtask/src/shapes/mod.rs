//! `cargo xtask shape`: modules that are large in one way, at any size.

use std::fmt::Write as _;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::{cache, paths};

const TARGET: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n\ndeclare void @sink(i32)\n";

/// Writes a line to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr, $($argument:tt)*) => { _ = writeln!($text, $($argument)*) };
}

mod calls;

#[derive(clap::Args)]
pub(crate) struct Options {
    shape: Shape,
    /// How many of that there are.
    count: usize,
    /// Where to write the module.
    #[arg(short, value_name = "FILE")]
    output: PathBuf,
}

/// What a module has many of.
#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Shape {
    /// Loops in a row in one function: sums, short fixed loops, searches and dead loops.
    Loops,
    /// Loops in a row whose needless bounds checks all fail to one block, which a loop follows.
    CheckedLoops,
    /// Diamonds in one loop.
    Blocks,
    /// Exits of one loop, of which every other one is countable.
    Exits,
    /// Exits of one loop, and as many values that are used where they meet.
    ExitValues,
    /// Loops inside each other.
    DeepNest,
    /// Instructions in the one block of a loop.
    Instructions,
    /// Tiny functions, of which every tenth has a loop.
    Functions,
    /// Cases of a switch in a loop, which meet in one phi.
    PhiInputs,
    /// Loops, a function each, with debug locations, alias tags and loop properties of their own.
    Metadata,
    /// Functions of about 10 kB, as in a real program: mostly plain code, and one loop.
    Program,
    /// Calls of a small function with a branch, in one block.
    CallSites,
    /// Internal functions, each called once by the next.
    CallChain,
    /// Functions that call each other in one ring.
    CallCycle,
    /// Levels of functions, each of which calls the one below twice.
    CallTree,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    Ok(fs::write(&options.output, options.shape.text(options.count))?)
}

impl Shape {
    /// Writes the module to `target/shapes`, and returns its path.
    pub(crate) fn file(self, count: usize) -> Result<PathBuf> {
        let (path, text) = (paths::target(format!("shapes/{self}-{count}.ll")), self.text(count));
        cache::make(&path, &text, |output| Ok(fs::write(output, &text)?))?;
        Ok(path)
    }

    fn text(self, count: usize) -> String {
        let write = match self {
            Self::Loops => loops,
            Self::CheckedLoops => checked_loops,
            Self::Blocks => blocks,
            Self::Exits => exits,
            Self::ExitValues => exit_values,
            Self::DeepNest => deep_nest,
            Self::Instructions => instructions,
            Self::Functions => functions,
            Self::PhiInputs => phi_inputs,
            Self::Metadata => metadata,
            Self::Program => program,
            Self::CallSites => calls::sites,
            Self::CallChain => calls::chain,
            Self::CallCycle => calls::cycle,
            Self::CallTree => calls::tree,
        };
        let mut text = TARGET.to_owned();
        write(&mut text, count);
        text
    }
}

fn define(text: &mut String, index: usize) {
    put!(text, "\ndefine i32 @f{index}(ptr %a, i32 %n) {{\nentry:");
}

/// The top of the loop `k`, which counts `%iK` up to `limit` and loads `%xK` from `%pK`.
fn open_loop(text: &mut String, k: usize, limit: &str) {
    put!(text, "  br label %before{k}\nbefore{k}:\n  br label %head{k}\nhead{k}:");
    put!(text, "  %i{k} = phi i32 [ 0, %before{k} ], [ %next{k}, %latch{k} ]");
    put!(text, "  %sum{k} = phi i32 [ 0, %before{k} ], [ %total{k}, %latch{k} ]");
    put!(text, "  %more{k} = icmp slt i32 %i{k}, {limit}");
    put!(text, "  br i1 %more{k}, label %body{k}, label %after{k}\nbody{k}:");
    put!(text, "  %index{k} = sext i32 %i{k} to i64");
    put!(text, "  %p{k} = getelementptr inbounds i32, ptr %a, i64 %index{k}");
    put!(text, "  %x{k} = load i32, ptr %p{k}, align 4");
}

/// The bottom of the loop `k`, which adds `term` to `%sumK`.
fn close_loop(text: &mut String, k: usize, term: &str, attachments: &str) {
    put!(text, "  br label %latch{k}\nlatch{k}:\n  %total{k} = add i32 %sum{k}, {term}");
    put!(text, "  %next{k} = add nsw i32 %i{k}, 1\n  br label %head{k}{attachments}\nafter{k}:");
}

/// Four kinds of loop take turns.
fn varied_loop(text: &mut String, k: usize) {
    open_loop(text, k, if k % 4 == 1 { "4" } else { "%n" });
    if k % 4 == 2 {
        put!(text, "  %found{k} = icmp eq i32 %x{k}, {k}");
        put!(text, "  br i1 %found{k}, label %after{k}, label %missed{k}\nmissed{k}:");
    }
    close_loop(text, k, &format!("%x{k}"), "");
    if k % 4 != 3 {
        put!(text, "  call void @sink(i32 %sum{k})");
    }
}

fn loops(text: &mut String, count: usize) {
    define(text, 0);
    for k in 0..count {
        varied_loop(text, k);
    }
    put!(text, "  ret i32 0\n}}");
}

fn checked_loops(text: &mut String, count: usize) {
    define(text, 0);
    for k in 0..count {
        open_loop(text, k, "%n");
        put!(text, "  %within{k} = icmp ult i32 %i{k}, %n");
        put!(text, "  br i1 %within{k}, label %safe{k}, label %fail\nsafe{k}:");
        close_loop(text, k, &format!("%x{k}"), "");
        put!(text, "  call void @sink(i32 %sum{k})");
    }
    put!(text, "  ret i32 0\nfail:");
    varied_loop(text, 4 * count);
    put!(text, "  ret i32 -1\n}}");
}

/// One loop, whose body turns `%v0` into the value that `body` names.
fn single_loop(text: &mut String, body: impl FnOnce(&mut String) -> String) {
    define(text, 0);
    open_loop(text, 0, "%n");
    put!(text, "  %v0 = xor i32 %x0, %i0");
    let term = body(text);
    close_loop(text, 0, &term, "");
    put!(text, "  ret i32 %sum0\n}}");
}

fn blocks(text: &mut String, count: usize) {
    single_loop(text, |text| diamonds(text, count));
}

/// Makes `%vCOUNT` from `%v0`.
fn diamonds(text: &mut String, count: usize) -> String {
    for k in 0..count {
        put!(text, "  %low{k} = icmp slt i32 %v{k}, {k}");
        put!(text, "  br i1 %low{k}, label %left{k}, label %right{k}\nleft{k}:");
        put!(text, "  %l{k} = mul i32 %v{k}, 3\n  br label %join{k}\nright{k}:");
        put!(text, "  %field{k} = getelementptr inbounds i32, ptr %a, i64 {k}");
        put!(text, "  %r{k} = load i32, ptr %field{k}, align 4\n  br label %join{k}\njoin{k}:");
        put!(text, "  %v{} = phi i32 [ %l{k}, %left{k} ], [ %r{k}, %right{k} ]", k + 1);
    }
    format!("%v{count}")
}

fn exits(text: &mut String, count: usize) {
    single_loop(text, |text| {
        for k in 0..count {
            let tested = if k % 2 == 0 { "%v0" } else { "%i0" };
            put!(text, "  %leaves{k} = icmp eq i32 {tested}, {}", 1000 + 2 * count - k);
            put!(text, "  br i1 %leaves{k}, label %exit{k}, label %stay{k}\nexit{k}:");
            put!(text, "  %result{k} = add i32 %i0, {k}\n  ret i32 %result{k}\nstay{k}:");
        }
        "%v0".to_owned()
    });
}

fn exit_values(text: &mut String, count: usize) {
    define(text, 0);
    put!(text, "  br label %head\nhead:");
    for k in 0..count {
        put!(text, "  %v{k} = load volatile i32, ptr %a");
    }
    for k in 0..count {
        put!(text, "  %leaves{k} = icmp eq i32 %v{k}, %n");
        put!(text, "  br i1 %leaves{k}, label %exit{k}, label %stay{k}\nexit{k}:");
        put!(text, "  call void @sink(i32 {k})\n  br label %join\nstay{k}:");
    }
    put!(text, "  br label %head\njoin:");
    for k in 0..count {
        put!(text, "  call void @sink(i32 %v{k})");
    }
    put!(text, "  ret i32 0\n}}");
}

fn deep_nest(text: &mut String, count: usize) {
    define(text, 0);
    for k in 0..count {
        open_loop(text, k, "%n");
    }
    for k in (0..count).rev() {
        close_loop(text, k, &format!("%x{k}"), "");
        put!(text, "  call void @sink(i32 %sum{k})");
    }
    put!(text, "  ret i32 0\n}}");
}

fn instructions(text: &mut String, count: usize) {
    single_loop(text, |text| {
        for k in 0..count {
            let (op, operand) =
                [("add", "%i0"), ("mul", "3"), ("sub", "%n"), ("xor", "%x0")][k % 4];
            put!(text, "  %v{} = {op} i32 %v{k}, {operand}", k + 1);
        }
        format!("%v{count}")
    });
}

fn functions(text: &mut String, count: usize) {
    for k in 0..count {
        define(text, k);
        if k % 10 == 0 {
            varied_loop(text, k / 10);
        }
        put!(text, "  %result = add i32 %n, {k}\n  ret i32 %result\n}}");
    }
}

fn phi_inputs(text: &mut String, count: usize) {
    single_loop(text, |text| {
        put!(text, "  switch i32 %x0, label %join [");
        for k in 0..count {
            put!(text, "    i32 {k}, label %case{k}");
        }
        put!(text, "  ]");
        for k in 0..count {
            put!(text, "case{k}:\n  %c{k} = add i32 %i0, {k}\n  br label %join");
        }
        let inputs: String = (0..count).map(|k| format!(", [ %c{k}, %case{k} ]")).collect();
        put!(text, "join:\n  %chosen = phi i32 [ %v0, %body0 ]{inputs}");
        "%chosen".to_owned()
    });
}

fn metadata(text: &mut String, count: usize) {
    let mut nodes = String::new();
    for k in 0..count {
        let [scope, location, kind, tag, id] = std::array::from_fn(|index| 6 + 5 * k + index);
        put!(text, "\ndefine i32 @f{k}(ptr %a, i32 %n) !dbg !{scope} {{\nentry:");
        open_loop(text, 0, "%n");
        put!(text, "  store i32 %sum0, ptr %p0, align 4, !dbg !{location}, !tbaa !{tag}");
        close_loop(text, 0, "%x0", &format!(", !dbg !{location}, !llvm.loop !{id}"));
        put!(text, "  ret i32 %sum0, !dbg !{location}\n}}");
        put!(
            nodes,
            "!{scope} = distinct !DISubprogram(name: \"f{k}\", file: !1, line: {k}, type: !3, \
             spFlags: DISPFlagDefinition, unit: !0)\n\
             !{location} = !DILocation(line: {k}, column: 1, scope: !{scope})\n\
             !{kind} = !{{!\"type{k}\", !4, i64 0}}\n!{tag} = !{{!{kind}, !{kind}, i64 0}}\n\
             !{id} = distinct !{{!{id}, !{location}, !5}}"
        );
    }
    put!(
        text,
        "\n!llvm.dbg.cu = !{{!0}}\n!llvm.module.flags = !{{!2}}\n\n\
         !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)\n\
         !1 = !DIFile(filename: \"shape.c\", directory: \".\")\n\
         !2 = !{{i32 2, !\"Debug Info Version\", i32 3}}\n!3 = !DISubroutineType(types: !{{}})\n\
         !4 = !{{!\"root\"}}\n!5 = !{{!\"llvm.loop.mustprogress\"}}\n{nodes}"
    );
}

fn program(text: &mut String, count: usize) {
    for k in 0..count {
        define(text, k);
        put!(text, "  %v0 = call i32 @f{}(ptr %a, i32 {k})", k / 2);
        let result = diamonds(text, 30);
        varied_loop(text, k);
        put!(text, "  ret i32 {result}\n}}");
    }
}
