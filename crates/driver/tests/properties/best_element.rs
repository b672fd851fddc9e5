//! Loops that keep the index or address of their best element, and loops that only seem to.

use proptest::prelude::*;
use proptest::sample::select;

/// The type of `%k` with its first value, what may replace it, and how `%at` comes from it.
const KEPT: &[(&str, &str, &str, &str)] = &[
    ("i3", "1", "%i", "%wide = sext i3 %k to i64\n%at = getelementptr i8, ptr %a, i64 %wide"),
    ("i3", "0", "%i", "%wide = zext i3 %k to i64\n%at = getelementptr i8, ptr %a, i64 %wide"),
    ("i3", "0", "%next", "%wide = zext i3 %k to i64\n%at = getelementptr i8, ptr %a, i64 %wide"),
    ("i64", "2", "%index", "%at = getelementptr i8, ptr %a, i64 %k"),
    ("i64", "2", "%index", "%at = getelementptr i8, ptr %s, i64 %k"),
    ("i64", "0", "%index", "%at = getelementptr i16, ptr %a, i64 %k"),
    ("ptr", "%a", "%place", "%at = getelementptr i8, ptr %k, i64 0"),
    ("ptr", "%s", "%place", ""),
];

pub(crate) fn loops() -> impl Strategy<Value = String> + Clone {
    let extension = select(&["sext", "zext", "zext nneg"][..]);
    let promise = select(&["", "", ", !range !{i8 0, i8 100}"][..]);
    let between = select(&["", "", "", "store i8 9, ptr %place"][..]);
    let test = select(&["slt i8 %x, %y", "ule i8 %y, %x", "ugt i8 %y, 50", "ult i3 %i, 3"][..]);
    let parts =
        (select(KEPT), extension, promise, between, test, any::<[bool; 3]>(), any::<u128>());
    parts.prop_map(
        |(kept, extension, promise, between, test, [is_swapped, leaves, branches], bytes)| {
            let (ty, first, candidate, address) = kept;
            let at = if address.is_empty() { "%k" } else { "%at" };
            let [yes, no] = if is_swapped { ["%k", candidate] } else { [candidate, "%k"] };
            let stays = if leaves { "icmp ne i3 %i, %stop" } else { "icmp ne i3 0, 1" };
            let way_on =
                if leaves { "br i1 %stays, label %body, label %done" } else { "br label %body" };
            let choice = match branches {
                true => format!(
                    "br i1 %c, label %yes, label %latch\nyes:\nbr label %latch\nlatch:
                %chosen = phi {ty} [{yes}, %yes], [{no}, %body]"
                ),
                false => format!(
                    "%chosen = select i1 %c, {ty} {yes}, {ty} {no}\nbr label %latch\nlatch:"
                ),
            };
            format!(
                "define i8 @f(i3 noundef %n, i3 noundef %stop) {{
            entry:
              %s = alloca [96 x i8]
              %upper = getelementptr i8, ptr %s, i64 16
              store i128 {bytes}, ptr %s, align 1
              store i128 {bytes}, ptr %upper, align 1
              %a = getelementptr i8, ptr %s, i64 5
              br label %loop
            loop:
              %i = phi i3 [0, %entry], [%next, %latch]
              %k = phi {ty} [{first}, %entry], [%chosen, %latch]
              %sum = phi i8 [0, %entry], [%total, %latch]
              %stays = {stays}
              {way_on}
            body:
              %next = add i3 %i, 1
              %index = {extension} i3 %i to i64
              %place = getelementptr i8, ptr %a, i64 %index
              %x = load i8, ptr %place{promise}
              {between}
              {address}
              %y = load i8, ptr {at}
              %total = add i8 %sum, %y
              %c = icmp {test}
              {choice}
              %more = icmp ne i3 %next, %n
              br i1 %more, label %loop, label %done
            done:
              ret i8 %sum
            }}"
            )
        },
    )
}
