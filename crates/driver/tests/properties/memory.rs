//! Loops that load, store, copy and fill memory through pointers that sometimes alias.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// `%q` and `%moving` overlap `%p` on some inputs, and `%either` is `@g` on some.
const POINTERS: &[&str] = &["%s", "%s", "%s", "%t", "%t", "%p", "%p", "%q", "@g"];
const RARE_POINTERS: &[&str] = &["%moving", "%either"];

fn place() -> impl Strategy<Value = (&'static str, u8)> {
    (
        prop_oneof![12 => select(POINTERS), 1 => select(RARE_POINTERS)],
        select(&[0, 0, 0, 1, 2, 4, 4][..]),
    )
}

/// A statement, in which `#` stands for its number.
fn statement() -> impl Strategy<Value = String> {
    let address = |name: &str, (base, offset): (&str, u8)| {
        format!("%{name}# = getelementptr i8, ptr {base}, i64 {offset}\n")
    };
    let ty = || select(&["i8", "i16", "i16", "i32", "i32", "i32"][..]);
    let load = (place(), ty()).prop_map(move |(at, ty)| {
        let mix = "%h# = load i64, ptr %hash\n%m# = mul i64 %h#, 31\n%n# = add i64 %m#, %w#\nstore i64 %n#, ptr %hash\n";
        address("a", at) + &format!("%v# = load {ty}, ptr %a#, align 1\n%w# = zext {ty} %v# to i64\n{mix}")
    });
    let chosen = (place(), place(), any::<bool>()).prop_map(move |(yes, no, is_phi)| {
        let choice = match is_phi {
            true => "br i1 %odd, label %yes#, label %no#\nyes#:\nbr label %met#\nno#:\nbr label %met#\nmet#:\n%e# = phi ptr [%a#, %yes#], [%b#, %no#]\n",
            false => "%e# = select i1 %odd, ptr %a#, ptr %b#\n",
        };
        let mix = "%v# = load i8, ptr %e#\n%w# = zext i8 %v# to i64\n%h# = load i64, ptr %hash\n%n# = add i64 %h#, %w#\nstore i64 %n#, ptr %hash\n";
        address("a", yes) + &address("b", no) + choice + mix
    });
    let store = (place(), ty()).prop_map(move |(at, ty)| {
        let value = format!(
            "%h# = load i64, ptr %hash\n%n# = add i64 %h#, #\n%v# = trunc i64 %n# to {ty}\n"
        );
        address("a", at) + &value + &format!("store {ty} %v#, ptr %a#, align 1\n")
    });
    let pair = (place(), place()).prop_map(move |(to, from)| {
        let copy =
            "%v# = load {i8, i16}, ptr %b#, align 1\nstore {i8, i16} %v#, ptr %a#, align 1\n";
        address("a", to) + &address("b", from) + copy
    });
    let copy = (place(), place(), 0..=4u8).prop_map(move |(to, from, length)| {
        address("a", to)
            + &address("b", from)
            + &format!(
                "call void @llvm.memmove.p0.p0.i64(ptr %a#, ptr %b#, i64 {length}, i1 false)\n"
            )
    });
    let fill = (place(), 0..3u8, 1..=4u8).prop_map(move |(at, byte, length)| {
        address("a", at)
            + &format!(
                "call void @llvm.memset.p0.i64(ptr %a#, i8 {byte}, i64 {length}, i1 false)\n"
            )
    });
    let call = select(&["ptr null", "ptr %p", "ptr %t"][..])
        .prop_map(|it| format!("call void @other({it})\n"));
    let plain =
        prop_oneof![8 => load, 2 => chosen, 6 => store, 1 => pair, 2 => copy, 1 => fill, 1 => call];
    (plain, 0..10u8).prop_map(|(text, form)| {
        let test = "%k# = load i64, ptr %hash\n%c# = trunc i64 %k# to i1\n";
        match form {
            0 | 1 => format!("{test}br i1 %c#, label %then#, label %join#\nthen#:\n{text}br label %join#\njoin#:\n"),
            2 => format!("{text}{test}br i1 %c#, label %leave#, label %on#\nleave#:\nbr label %done\non#:\n"),
            _ => text,
        }
    })
}

pub(crate) fn loops() -> impl Strategy<Value = String> {
    (vec(statement(), 1..7), vec(statement(), 0..3)).prop_map(|(inside, after)| {
        let number = |first: usize, all: &[String]| -> String {
            all.iter().zip(first..).map(|(text, n)| text.replace('#', &n.to_string())).collect()
        };
        let (inside, after) = (number(0, &inside), number(100, &after).replace("%done", "%end"));
        format!("{PROLOGUE}{inside}{LATCH}{after}{EPILOGUE}")
    })
}

const PROLOGUE: &str = "@g = global i64 5
declare void @other(ptr)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define i64 @f(i2 noundef %n, i3 noundef %shift, ptr %p) {
entry:
%hash = alloca i64
%s = alloca [8 x i8]
%t = alloca [8 x i8]
store i64 1, ptr %hash
call void @llvm.memset.p0.i64(ptr %s, i8 7, i64 8, i1 false)
call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 8, i1 false)
%offset = zext i3 %shift to i64
%q = getelementptr i8, ptr %p, i64 %offset
%odd = trunc i3 %shift to i1
br label %loop
loop:
%i = phi i2 [0, %entry], [%next, %latch]
%moving = getelementptr i8, ptr %q, i2 %i
%either = select i1 %odd, ptr %q, ptr @g
";

const LATCH: &str = "br label %latch
latch:
%next = add i2 %i, 1
%more = icmp ne i2 %next, %n
br i1 %more, label %loop, label %done
done:
";

const EPILOGUE: &str = "br label %end
end:
%result = load i64, ptr %hash
ret i64 %result
}
";
