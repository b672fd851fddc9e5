//! Loops of one block that `loop-unroll` has unrolled by 2 to 8, without a remainder.

use gyre::{Document, Options, Pipeline};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::harness::optimize;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Copies {
    Alike,
    OneAltered,
}

/// What may be changed in one line of one copy.
const ALTERATIONS: &[(&str, &str)] = &[
    (" = add ", " = sub "),
    (" = xor ", " = or "),
    (" = mul ", " = mul nsw "),
    (" = add ", " = add nuw "),
    ("i8, ptr %p,", "i16, ptr %p,"),
    ("store ", "store volatile "),
    ("  store ", "; "),
];

/// An instruction, with the choices for its operands.
fn statement() -> impl Strategy<Value = (&'static str, Index, Index)> {
    let kinds = &[
        "add", "xor", "mul", "sub", "load p", "load q", "load p", "store p", "store q", "call",
    ][..];
    (select(kinds), any::<Index>(), any::<Index>())
}

fn rolled(statements: &[(&str, Index, Index)], factor: u32, step: i8) -> String {
    let (mut values, mut body) =
        (vec!["%a".to_owned(), "%i".to_owned(), "%sum".to_owned()], String::new());
    let mut last = "%i".to_owned();
    for (n, (kind, first, second)) in statements.iter().enumerate() {
        let (left, right) = (first.get(&values).clone(), second.get(&values).clone());
        let address = |base| format!("  %at{n} = getelementptr i8, ptr %{base}, i64 %wide\n");
        body += &match kind.split_once(' ') {
            Some(("load", base)) => {
                address(base) + &format!("  %v{n} = load i8, ptr %at{n}, align 1\n")
            }
            Some((_, base)) => address(base) + &format!("  store i8 {last}, ptr %at{n}, align 1\n"),
            None if *kind == "call" => format!("  %v{n} = call i8 @other(i8 {last})\n"),
            None if left == right => format!("  %v{n} = {kind} i8 {left}, 3\n"),
            None => format!("  %v{n} = {kind} i8 {left}, {right}\n"),
        };
        if !kind.starts_with("store") {
            last = format!("%v{n}");
            values.push(last.clone());
        }
    }
    format!(
        "declare i8 @other(i8)
define i8 @f(i8 noundef %a, i2 noundef %n, ptr %p) {{
entry:
  %q = getelementptr i8, ptr %p, i64 3
  %groups = zext i2 %n to i32
  %some = add nuw i32 %groups, 1
  %trips = mul nuw i32 %some, {factor}
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%count.next, %loop]
  %wide = phi i64 [0, %entry], [%wide.next, %loop]
  %sum = phi i8 [1, %entry], [%sum.next, %loop]
  %i = trunc i64 %wide to i8
{body}  %scaled = mul i8 %sum, 5
  %sum.next = xor i8 %scaled, {last}
  %wide.next = add i64 %wide, {step}
  %count.next = add nuw i32 %count, 1
  %more = icmp ne i32 %count.next, %trips
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}}
"
    )
}

fn alter(text: &str, choice: Index) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_body = |line: &str| line.contains("%v") || line.contains("%at");
    let fits = |n: usize| {
        ALTERATIONS
            .iter()
            .filter({
                let line = &lines[n];
                move |it| is_body(line) && line.contains(it.0)
            })
            .map(move |it| (n, *it))
    };
    let options: Vec<_> = (0..lines.len()).flat_map(fits).collect();
    if !options.is_empty() {
        let &(n, (old, new)) = choice.get(&options);
        lines[n] = lines[n].replacen(old, new, 1);
    }
    lines.join("\n")
}

pub(crate) fn loops(copies: Copies) -> impl Strategy<Value = String> {
    let parts = (vec(statement(), 1..7), 2..=8u32, select(&[1, 1, 2, -1][..]), any::<Index>());
    parts.prop_map(move |(statements, factor, step, choice)| {
        let mut options = Options::default();
        options.unroll.count = Some(factor);
        let pipeline =
            Pipeline::parse("dce,loop-unroll<full-unroll-max=0;no-peeling>", &options).unwrap();
        let text =
            optimize(&Document::parse(rolled(&statements, factor, step)).unwrap(), &pipeline)
                .unwrap();
        if copies == Copies::OneAltered { alter(&text, choice) } else { text }
    })
}
