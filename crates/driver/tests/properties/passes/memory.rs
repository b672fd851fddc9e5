//! Properties of the passes that remove redundant values, loads, stores and copies.

use gyre_generate::{Features, array_loops, slot_programs};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{CANONICAL, passes};
use crate::memory::loops;

properties! {
    gvn: passes("gvn").on(loops()).beyond("early-cse"), fires 60%;
    gvn_slots: passes("gvn").on(slot_programs(Features::all())).beyond("early-cse"), fires 20%;
    gvn_arrays: passes("loop(loop-rotate),gvn").on(array_loops()).beyond("loop(loop-rotate),early-cse"), fires 1%;
    gvn_indices: passes("gvn").on(strided_loops()).beyond("early-cse"), fires 2%;
    gvn_moves: passes("gvn").on(moves()).beyond("early-cse"), fires 5%;
    dse: passes("dse").on(loops()), fires 60%;
    dse_slots: passes("dse").on(slot_programs(Features::all())), fires 40%;
    dse_indices: passes("early-cse,dse").on(strided_loops()).beyond("early-cse"), fires 2%;
    dse_moves: passes("dse").on(moves()), fires 50%;
    memcpyopt: passes("memcpyopt").on(loops()), fires 10%;
    memcpyopt_moves: passes("memcpyopt").on(moves()), fires 50%;
    all_on_moves: passes("memcpyopt,gvn,dse,memcpyopt,dse").on(moves()).beyond("gvn"), fires 50%;
    adce: passes("adce").beyond("dce"), fires 5%;
    loop_idiom: passes("loop(loop-idiom)").on(strided_loops()).beyond(CANONICAL), fires 5%;
    loop_idiom_bits: passes("loop(loop-idiom,indvars,loop-deletion)").on(bit_loops()).showing("llvm.ct"), fires 30%;
}

const DECLARATIONS: &str = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @show(i32)
declare void @other(ptr)
";

/// Puts each statement's number in place of its `#`.
fn numbered(statements: &[String]) -> String {
    statements.iter().enumerate().map(|(n, text)| text.replace('#', &n.to_string())).collect()
}

/// A loop that passes four bytes from slot to slot, as Rust's moves do.
fn moves() -> impl Strategy<Value = String> {
    let slot = || select(&["%s", "%t", "%u"][..]);
    let place = || select(&["%s", "%t", "%u", "%s", "%t", "%u", "%out", "%p", "%half"][..]);
    let copy = |to: &str, from: &str| {
        format!(
            "call void @llvm.memmove.p0.p0.i64(ptr align 2 {to}, ptr align 2 {from}, i64 4, i1 false)\n"
        )
    };
    let restart = |slot: &str| format!("call void @llvm.lifetime.start.p0(ptr {slot})\n");
    let make = |to: &str| format!("call void @make(ptr {to}, i32 %x)\n");
    let plain = prop_oneof![
        6 => (place(), place()).prop_map(move |(to, from)| copy(to, from)),
        2 => place().prop_map(make),
        3 => place().prop_map(move |to| restart("%v#") + &make("%v#") + &copy(to, "%v#")),
        2 => place().prop_map(move |from| copy("%v#", from) + "call void @read(ptr %v#)\n"),
        2 => place().prop_map(|it| format!("call void @read(ptr {it})\n")),
        3 => place().prop_map(|it| format!("%l# = load i32, ptr {it}, align 2\ncall void @show(i32 %l#)\n")),
        2 => (place(), 0..2u8).prop_map(|(it, at)| format!("%a# = getelementptr i16, ptr {it}, i64 {at}\nstore i16 #, ptr %a#\n")),
        1 => place().prop_map(|it| format!("call void @llvm.memset.p0.i64(ptr {it}, i8 #, i64 4, i1 false)\n")),
        1 => slot().prop_map(move |it| restart(it) + &make(it)),
        1 => place().prop_map(|it| format!("call void @other(ptr {it})\n")),
    ];
    let statement = (plain, 0..6u8).prop_map(|(text, form)| match form {
        0 => format!(
            "br i1 %odd, label %then#, label %join#\nthen#:\n{text}br label %join#\njoin#:\n"
        ),
        _ => text,
    });
    (vec(statement, 2..7), any::<bool>()).prop_map(|(statements, repeats)| {
        let slots = (0..statements.len()).map(|n| format!("%v{n} = alloca [4 x i8], align 2\n"));
        let (slots, body) = (slots.collect::<String>(), numbered(&statements));
        let (phi, latch) = match repeats {
            true => ("phi i32 [%first, %entry], [%next, %latch]", "br i1 %odd, label %loop, label %done"),
            false => ("add i32 %first, 1", "br label %done"),
        };
        format!(
            "{DECLARATIONS}
define void @make(ptr writeonly captures(none) %to, i32 %x) nounwind willreturn nosync memory(argmem: write) {{
store i32 %x, ptr %to, align 2
ret void
}}
define void @read(ptr readonly captures(none) %from) {{
%x = load i32, ptr %from, align 2
call void @show(i32 %x)
ret void
}}
define void @f(ptr noalias align 2 dereferenceable(8) %out, ptr align 2 %p, i32 noundef %first) {{
entry:
%s = alloca [4 x i8], align 2
%t = alloca [4 x i8], align 2
%u = alloca [4 x i8], align 2
{slots}%half = getelementptr i8, ptr %p, i64 2
call void @llvm.lifetime.start.p0(ptr %s)
call void @llvm.lifetime.start.p0(ptr %t)
call void @llvm.lifetime.start.p0(ptr %u)
store i32 1, ptr %s, align 2
call void @make(ptr %t, i32 %first)
call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 4, i1 false)
br label %loop
loop:
%x = {phi}
%odd = trunc i32 %x to i1
{body}br label %latch
latch:
%next = lshr i32 %x, 1
{latch}
done:
ret void
}}
"
        )
    })
}

/// A loop that fills, copies and reads two global arrays, up or down, near its counter.
fn strided_loops() -> impl Strategy<Value = String> {
    let place = || {
        (
            select(&["@a", "@a", "@b"][..]),
            select(&["%i", "%i", "%next", "%twice", "%low"][..]),
            -1..3i8,
        )
    };
    let address = |name: &str, element: &str, (array, index, more): (&str, &str, i8)| {
        format!(
            "%{name}.at# = getelementptr inbounds {element}, ptr {array}, i64 {index}\n\
             %{name}# = getelementptr inbounds i8, ptr %{name}.at#, i64 {more}\n"
        )
    };
    let types = || select(&[("i8", "i8"), ("i16", "i16"), ("i8", "i16"), ("i8", "[3 x i8]")][..]);
    let statement = (0..8u8, types(), place(), place(), select(&["0", "-1", "7"][..])).prop_map(
        move |(kind, (ty, element), to, from, value)| {
            let (size, load) = (if ty == "i8" { 1 } else { 2 }, format!("%v# = load {ty}, ptr %from#, align 1\n"));
            let rest = match kind {
                0 => format!("store {ty} {value}, ptr %to#, align 1\n"),
                1 => format!("store i8 0, ptr %to#\n%up# = getelementptr i8, ptr %to#, i64 1\nstore i8 {value}, ptr %up#\n"),
                2 | 3 => format!("{load}store {ty} %v#, ptr %to#, align 1\n"),
                4 => format!("call void @llvm.memmove.p0.p0.i64(ptr %to#, ptr %from#, i64 {size}, i1 false)\n"),
                5 => format!("call void @llvm.memset.p0.i64(ptr %to#, i8 {value}, i64 {size}, i1 false)\n"),
                _ => format!("{load}%w# = add {ty} %v#, 1\nstore {ty} %w#, ptr %to#, align 1\n"),
            };
            // The last kind reads what the iteration before it wrote.
            let (to, from) = if kind == 7 { ((to.0, "%next", to.2), (to.0, "%i", to.2)) } else { (to, from) };
            address("to", element, to) + &address("from", element, from) + &rest
        },
    );
    (vec(statement, 1..4), any::<bool>()).prop_map(|(statements, descends)| {
        let bytes = |first: u8| {
            (first..first + 64).map(|it| format!("i8 {it}")).collect::<Vec<_>>().join(", ")
        };
        let (a, b, body) = (bytes(0), bytes(64), numbered(&statements));
        let (start, step, end) = if descends { ("%last", -1, "1") } else { ("2", 1, "%last") };
        format!(
            "{DECLARATIONS}@a = global [64 x i8] [{a}]
@b = global [64 x i8] [{b}]
define void @f(i2 noundef %n) {{
entry:
%wide = zext i2 %n to i64
%last = add i64 %wide, 4
br label %loop
loop:
%i = phi i64 [{start}, %entry], [%next, %loop]
%next = add nsw i64 %i, {step}
%twice = shl nsw i64 %i, 1
%bit = and i64 %i, 1
%low = add i64 %bit, 1
{body}%more = icmp ne i64 %next, {end}
br i1 %more, label %loop, label %done
done:
ret void
}}
"
        )
    })
}

/// A loop that counts steps until a value is zero, or nearly does.
fn bit_loops() -> impl Strategy<Value = String> {
    let steps = [
        "and i4 %x, %less",
        "and i4 %less, %x",
        "lshr i4 %x, 1",
        "shl i4 %x, 1",
        "shl nuw i4 %x, 1",
        "lshr i4 %x, 2",
        "ashr i4 %x, 1",
    ];
    let tests =
        [("ne", "%loop, label %done"), ("eq", "%done, label %loop"), ("ne", "%done, label %loop")];
    let (tested, result) = (select(&["%x", "%y"][..]), select(&["%k", "%next"][..]));
    (select(steps.to_vec()), select(tests.to_vec()), tested, result).prop_map(
        |(step, (predicate, targets), tested, result)| {
            format!(
                "define i8 @f(i4 %first) {{
entry:
br label %loop
loop:
%x = phi i4 [%first, %entry], [%y, %loop]
%k = phi i8 [0, %entry], [%next, %loop]
%less = add i4 %x, -1
%y = {step}
%next = add i8 %k, 1
%test = icmp {predicate} i4 {tested}, 0
br i1 %test, label {targets}
done:
ret i8 {result}
}}
"
            )
        },
    )
}
