//! Properties of the vectorizers.
//!
//! Three pointers lie a few elements apart in one small array, so they overlap at every distance,
//! and a load that runs ahead soon leaves the object. Its elements repeat, so keys tie.

use gyre::Options;
use gyre_generate::{array_loops, checked_loops, nests, open_ended_loops};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{Property, passes};

properties! {
    vectorize: forced(4, 1).on(loops(EVERYTHING)), fires 30%;
    vectorize_interleaved: forced(2, 2).on(loops(EVERYTHING)), fires 30%;
    vectorize_scalars: forced(1, 2).on(loops(EVERYTHING)), fires 30%;
    vectorize_by_cost: passes("loop-vectorize").on(loops(EVERYTHING)).showing("vectorized with"), fires 10%;
    vectorize_carried: forced(2, 2).on(loops(&[CARRIED])), fires 60%;
    vectorize_exits: forced(2, 2).on(loops(&[EXITS, EXITS, STORES])).showing("for an exit"), fires 15%;
    vectorize_kernels: forced(2, 1).on(prop_oneof![array_loops(), checked_loops(), open_ended_loops()]), fires 10%;
    vectorize_nests: forced(2, 1).on(nests()), fires 30%;
    vectorize_searches: forced(2, 2).on(searches()).showing(".vector.single"), fires 70%;
    vectorize_programs: forced(2, 1), fires 1%;
    distribute: passes("loop-distribute").with(|it| it.vectorize.width = Some(2)).on(loops(&[STORES, RECURRENCES])).showing("of the stores"), fires 3%;
    slp: passes("slp-vectorizer").with(always).on(blocks()), fires 40%;
    slp_accumulators: passes("slp-vectorizer").with(always).on(accumulators()).showing("phi <"), fires 50%;
    vectorize_totals: forced(2, 2).on(totals()), fires 90%;
    slp_by_cost: passes("slp-vectorizer").on(blocks()), fires 15%;
}

fn forced(lanes: u32, parts: u32) -> Property {
    passes("loop-vectorize")
        .with(|it| (it.vectorize.width, it.vectorize.interleave) = (Some(lanes), Some(parts)))
        .showing("vectorized with")
}

fn always(options: &mut Options) {
    options.slp.threshold = -100;
}

// In a statement, `%x` and `%y` have been loaded from `%from` and `%other`, `%to` is a third
// address, `%c` compares `%x` with `%k` or `%y`, and `%v` is a phi whose next value is `%w`.
// A line with a colon starts a block. `.K` is the statement's number.
const STORES: &[&str] = &[
    "%z.K = OP T %x.K, %y.K\nstore T %z.K, ptr %to.K",
    "%z.K = trunc i64 %i to T\nstore T %z.K, ptr %to.K",
    "br i1 %c.K, label %then.K, label %next.K\nthen.K:\nstore T %y.K, ptr %to.K\nbr label %next.K\nnext.K:",
    "br i1 %c.K, label %then.K, label %else.K\nthen.K:\nstore T %y.K, ptr %to.K\nbr label %next.K
     else.K:\n%z.K = load T, ptr %other.K\nstore T %z.K, ptr %to.K\nbr label %next.K\nnext.K:",
    "switch T %x.K, label %else.K [ T 0, label %next.K\nT 1, label %then.K\nT 2, label %then.K ]
     then.K:\n%t.K = load T, ptr %to.K\nbr label %next.K\nelse.K:\n%q.K = udiv T %y.K, %x.K\nbr label %next.K
     next.K:\n%z.K = phi T [ %k, %BLOCK ], [ %t.K, %then.K ], [ %q.K, %else.K ]\nstore T %z.K, ptr %from.K",
    "%a.K = EXT T %x.K to i64\n%b.K = EXT T %y.K to i64\n%s.K = OP i64 %a.K, %b.K\n%h.K = SHIFT i64 %s.K, 1
     %m.K = call i64 @llvm.EXTREMUM.i64(i64 %h.K, i64 100)\n%z.K = trunc i64 %m.K to T\nstore T %z.K, ptr %to.K",
    "%a.K = EXT T %x.K to i64\n%b.K = EXT T %y.K to i64\n%s.K = OP i64 %a.K, %b.K
     %d.K = icmp PREDICATE i64 %s.K, %a.K\n%z.K = zext i1 %d.K to T\nstore T %z.K, ptr %to.K",
    "%pair.K = getelementptr [2 x T], ptr %r, i64 %i\n%second.K = getelementptr T, ptr %pair.K, i64 1
     store T %x.K, ptr %second.K\n%z.K = load T, ptr %other.K\nstore T %z.K, ptr %pair.K",
    "%low.K = and T %x.K, 7\n%at.K = getelementptr T, ptr %table, T %low.K\n%z.K = load T, ptr %at.K
     store T %z.K, ptr %to.K",
    "%a.K = EXT T %x.K to i64\n%b.K = EXT T %y.K to i64\n%s.K = OP i64 %a.K, %b.K
     %d.K = icmp PREDICATE i64 %s.K, 127\n%e.K = icmp slt i64 %s.K, -128\n%t.K = trunc i64 %s.K to T
     %m.K = select i1 %e.K, T -128, T %t.K\n%z.K = select i1 %d.K, T 127, T %m.K\nstore T %z.K, ptr %to.K",
    "%a.K = EXT T %x.K to i64\n%b.K = EXT T %y.K to i64\n%s.K = OP i64 %a.K, %b.K
     %m.K = call i64 @llvm.EXTREMUM.i64(i64 %s.K, i64 255)\n%z.K = trunc i64 %m.K to T\nstore T %z.K, ptr %to.K",
    "%pair.K = getelementptr [2 x T], ptr %r, i64 %i\n%second.K = getelementptr T, ptr %pair.K, i64 1
     %a.K = load T, ptr %pair.K\n%b.K = load T, ptr %second.K\n%s.K = OP T %b.K, %k\n%t.K = OP T %a.K, %x.K
     store T %s.K, ptr %pair.K\nstore T %t.K, ptr %second.K",
    "%near.K = getelementptr T, ptr %from.K, i64 4\n%z.K = OP T %x.K, %k\nstore T %z.K, ptr %near.K",
    "%a.K = EXT T %x.K to i64\n%d.K = icmp PREDICATE i64 %a.K, %wide\n%z.K = zext i1 %d.K to T\nstore T %z.K, ptr %to.K",
    "%old.K = load T, ptr %r\n%z.K = OP T %old.K, %x.K\nstore T %z.K, ptr %r",
];
const CARRIED: &[&str] = &[
    "%w.K = OP T %v.K, %x.K",
    "%w.K = call T @llvm.EXTREMUM.T(T %x.K, T %v.K)",
    "%z.K = OP T %v.K, %y.K\n%w.K = select i1 %c.K, T %z.K, T %v.K",
    "%w.K = select i1 %c.K, T %y.K, T %v.K",
    "%w.K = select i1 %c.K, T %v.K, T 5",
    "%z.K = trunc i64 %i to T\n%w.K = select i1 %c.K, T %z.K, T %v.K",
    "%w.K = add T %v.K, %k",
    "%z.K = sub T %x.K, %v.K\n%w.K = add T %y.K, 0\nstore T %z.K, ptr %to.K",
    "%d.K = icmp PREDICATE T %x.K, %u.K\n%u.K.next = select i1 %d.K, T %x.K, T %u.K
     %z.K = trunc i64 %i to T\n%w.K = select i1 %d.K, T %z.K, T %v.K",
    "%d.K = icmp PREDICATE T %u.K, %x.K\n%u.K.next = call T @llvm.EXTREMUM.T(T %u.K, T %x.K)
     %w.K = select i1 %d.K, T %y.K, T %v.K",
];
const EXITS: &[&str] = &[
    "br i1 %c.K, label %left, label %next.K\nnext.K:",
    "%d.K = icmp eq T %x.K, 3\nbr i1 %d.K, label %left, label %next.K\nnext.K:\n%w.K = add T %v.K, %y.K",
    "%d.K = icmp PREDICATE i64 %i, %b\nbr i1 %d.K, label %next.K, label %left\nnext.K:",
    "%d.K = icmp ugt i64 %i, %a\n%e.K = select i1 %d.K, i1 true, i1 %c.K\nbr i1 %e.K, label %left, label %next.K\nnext.K:",
    "%bound.K = load T, ptr %q\n%wide.K = zext T %bound.K to i64\n%d.K = icmp ult i64 %i, %wide.K
     br i1 %d.K, label %next.K, label %left\nnext.K:",
];
const RECURRENCES: &[&str] = &[
    "%z.K = mul T %v.K, 3\n%w.K = xor T %z.K, %x.K",
    "%z.K = mul T %v.K, 3\n%w.K = xor T %z.K, %x.K\nstore T %w.K, ptr %to.K",
    "%above.K = getelementptr T, ptr %from.K, i64 1\n%z.K = add T %x.K, %y.K\nstore T %z.K, ptr %above.K",
];
const EVERYTHING: &[&[&str]] = &[STORES, STORES, STORES, CARRIED, CARRIED, EXITS];

/// Fills in the operations of a template.
fn instance(templates: &'static [&'static str]) -> impl Strategy<Value = String> {
    let choices = [
        &["add", "add", "add nsw", "sub", "sub nuw", "mul", "and", "or", "xor"][..],
        &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"],
        &["smin", "smax", "umin", "umax"],
        &["zext", "sext"],
        &["lshr", "ashr", "shl"],
    ];
    (select(templates), choices.map(select)).prop_map(|(template, words)| {
        let holes = ["OP", "PREDICATE", "EXTREMUM", "EXT", "SHIFT"].into_iter().zip(words);
        holes.fold(template.to_owned(), |text, (hole, word)| text.replace(hole, word))
    })
}

/// Code that computes the address `%NAME.K`.
fn address(name: &'static str) -> impl Strategy<Value = String> {
    let indices = [
        "%i", "%i", "%i", "%i", "%i", "%i", "%i.next", "%down", "%twice", "%strided", "%narrow",
        "0",
    ];
    let parts = (select(&["%p", "%q", "%r"][..]), select(indices.to_vec()));
    parts.prop_map(move |(base, index)| {
        format!("%{name}.K = getelementptr T, ptr {base}, i64 {index}\n")
    })
}

fn statement(kinds: &'static [&'static [&'static str]]) -> impl Strategy<Value = String> {
    let compared = instance(&["icmp PREDICATE T %x.K, %k", "icmp PREDICATE T %x.K, %y.K"]);
    let addresses = ["from", "other", "to"].map(address);
    (addresses, compared, select(kinds).prop_flat_map(instance)).prop_map(
        |(addresses, compared, rest)| {
            let loads = "%x.K = load T, ptr %from.K\n%y.K = load T, ptr %other.K";
            format!("{}{loads}\n%c.K = {compared}\n{rest}\n", addresses.concat())
        },
    )
}

/// A function around `body`. Its pointers are in one array or in three.
fn module(ty: &str, are_apart: bool, body: &str) -> String {
    let elements: Vec<String> = (0..40)
        .map(|it| format!("T {}", [1, 0, -2, 7, 2, -2, 3, 7, 90][it * it / 3 % 9]))
        .collect();
    let globals = ["one", "two", "three"]
        .map(|it| format!("@{it} = global [40 x T] [{}]\n", elements.join(", ")));
    let [second, third] = if are_apart { ["two", "three"] } else { ["one", "one"] };
    let text = format!(
        "target triple = \"x86_64-unknown-linux-gnu\"\n{}
         define T @f(i4 noundef %count, i3 noundef %first, i3 noundef %second, i8 %key) {{
         entry:
           %a = zext i3 %first to i64\n%b = zext i3 %second to i64\n%last = zext i4 %count to i64
           %wide = sext i8 %key to i64\n%k = trunc i64 %wide to T\n%step = lshr i64 %a, 2
           %p = getelementptr T, ptr @one, i64 %a\n%q = getelementptr T, ptr @{second}, i64 %b
           %r = getelementptr T, ptr @{third}, i64 4\n%table = getelementptr T, ptr @two, i64 0
           {body}}}",
        globals.concat()
    );
    text.replace(" T", &format!(" {ty}"))
        .replace("\nT", &format!("\n{ty}"))
        .replace("(T", &format!("({ty}"))
        .replace("[T", &format!("[{ty}"))
        .replace(".T(", &format!(".{ty}("))
}

fn types() -> impl Strategy<Value = &'static str> {
    select(&["i8", "i16", "i32"][..])
}

/// A loop of up to sixteen iterations, with statements of these kinds.
fn loops(kinds: &'static [&'static [&'static str]]) -> impl Strategy<Value = String> {
    (vec(statement(kinds), 1..3), types(), any::<bool>()).prop_map(|(statements, ty, are_apart)| {
        let (mut phis, mut body, mut totals) = (String::new(), String::new(), String::new());
        for (number, statement) in statements.iter().enumerate() {
            let (mut own_phis, mut total) = (String::new(), "%k");
            if statement.contains("%u.K") {
                own_phis += "%u.K = phi T [ %k, %entry ], [ %u.K.next, %latch ]\n";
                total = "%u.K.next";
            }
            let result = if statement.contains("%w.K") { "%w.K" } else { "%x.K" };
            if result == "%w.K" {
                own_phis += "%v.K = phi T [ %k, %entry ], [ %w.K, %latch ]\n";
            }
            let own = format!("br label %start.K\nstart.K:\n{}", statement.replace("BLOCK", "start.K"));
            let sum = format!("%mix.K = mul T {total}, 5\n%own.K = add T %mix.K, {result}\n%total.{} = xor T %total.K, %own.K\n", number + 1);
            for (text, piece) in [(&mut phis, own_phis), (&mut body, own), (&mut totals, sum)] {
                *text += &piece.replace(".K", &format!(".{number}"));
            }
        }
        let left = if body.contains("%left") { "left:\n%where = trunc i64 %i to T\nret T %where" } else { "" };
        let text = format!(
            "br label %loop
             loop:
               %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]\n{phis}
               %i.next = add nuw nsw i64 %i, 1\n%down = sub i64 %last, %i\n%twice = shl i64 %i, 1
               %strided = mul i64 %i, %step\n%few = trunc i64 %i to i3\n%moved = add i3 %few, %second
               %narrow = zext i3 %moved to i64\n{body}br label %latch
             latch:\n%more = icmp ne i64 %i, %last\nbr i1 %more, label %loop, label %done
             done:\n%total.0 = add T %k, 1\n{totals}ret T %total.{}\n{left}",
            statements.len()
        );
        module(ty, are_apart, &text)
    })
}

const LANES: &[&str] = &[
    "%z.K = OP T %x.K, %y.K\nstore T %z.K, ptr %to.K",
    "%z.K = OP T %k, %x.K\n%m.K = call T @llvm.EXTREMUM.T(T %z.K, T %y.K)\nstore T %m.K, ptr %to.K",
    "%z.K = SIGN T %x.K, %y.K\nstore T %z.K, ptr %to.K",
    "%c.K = icmp PREDICATE T %x.K, %y.K\n%z.K = select i1 %c.K, T %x.K, T LANE\nstore T %z.K, ptr %to.K",
    "%z.K = mul T %x.K, %y.K\n%total.AFTER = OP T %total.K, %z.K",
    "%total.AFTER = call T @llvm.EXTREMUM.T(T %total.K, T %x.K)",
];

/// One statement, repeated on neighbouring elements. Some copies may be out of order.
fn blocks() -> impl Strategy<Value = String> {
    let bases = [(); 3].map(|()| (select(&["%p", "%q", "%r"][..]), select(&[0, 0, 0, 1, 3][..])));
    let parts = (instance(LANES), bases, 2..10usize, types(), prop::bool::weighted(0.8));
    parts.prop_map(|(statement, bases, count, ty, are_apart)| {
        let mut body = "%total.0 = add T %k, 1\n".to_owned();
        for lane in 0..count {
            let mut own = String::new();
            for (name, (base, scramble)) in ["from", "other", "to"].into_iter().zip(bases) {
                own +=
                    &format!("%{name}.K = getelementptr T, ptr {base}, i64 {}\n", lane ^ scramble);
            }
            own +=
                &format!("%x.K = load T, ptr %from.K\n%y.K = load T, ptr %other.K\n{statement}\n");
            let holes = [
                ("SIGN", ["add", "sub"][lane % 2].to_owned()),
                ("LANE", lane.to_string()),
                (".AFTER", format!(".{}", lane + 1)),
                (".K", format!(".{lane}")),
            ];
            body += &holes.iter().fold(own, |text, (hole, word)| text.replace(hole, word));
        }
        let result = if statement.contains("%total") { count } else { 0 };
        module(ty, are_apart, &format!("{body}ret T %total.{result}\n"))
    })
}

/// A loop of one block.
fn short_loop(ty: &str, phis: &str, body: &str, results: &str) -> String {
    let text = format!(
        "br label %loop
         loop:\n%i = phi i64 [ 0, %entry ], [ %i.next, %loop ]\n{phis}{body}
           %i.next = add i64 %i, 1\n%more = icmp ne i64 %i, %last\nbr i1 %more, label %loop, label %done
         done:\n{results}"
    );
    module(ty, true, &text)
}

/// Accumulators that each take in a neighbouring element.
fn accumulators() -> impl Strategy<Value = String> {
    let updates = instance(&[
        "%w.K = OP T %v.K, %x.K",
        "%w.K = call T @llvm.EXTREMUM.T(T %x.K, T %v.K)",
        "%z.K = mul T %v.K, %k\n%w.K = OP T %x.K, %z.K",
        "%w.K = OP T %v.K, %x.K\n%used.K = xor T %w.0, %x.K",
    ]);
    (updates, 2..6usize, 0..2usize).prop_map(|(update, count, scramble)| {
        let mut texts = [String::new(), "%row = getelementptr T, ptr %p, i64 %i\n".to_owned(), "%total.0 = add T %k, 1\n".to_owned()];
        for lane in 0..count {
            let pieces = [
                format!("%v.K = phi T [ {lane}, %entry ], [ %w.K, %loop ]\n"),
                format!("%at.K = getelementptr T, ptr %row, i64 {}\n%x.K = load T, ptr %at.K\n{update}\n", lane ^ scramble),
                format!("%mix.K = mul T %total.K, 3\n%total.{} = sub T %mix.K, %w.K\n", lane + 1),
            ];
            texts.iter_mut().zip(pieces).for_each(|(text, it)| *text += &it.replace(".K", &format!(".{lane}")));
        }
        short_loop("i32", &texts[0], &texts[1], &format!("{}ret T %total.{count}\n", texts[2]))
    })
}

/// A wide sum of narrow terms.
fn totals() -> impl Strategy<Value = String> {
    let terms = instance(&[
        "%term = EXT T %x to i64",
        "%c = icmp PREDICATE T %x, %k\n%term = EXT i1 %c to i64",
        "%s = EXT T %x to i64\n%t = EXT T %k to i64\n%term = OP i64 %s, %t",
    ]);
    (terms, types()).prop_map(|(term, ty)| {
        let body = format!("%at = getelementptr T, ptr %p, i64 %i\n%x = load T, ptr %at\n{term}\n%w = add i64 %v, %term");
        let results = "store i64 %w, ptr %r, align 1\nret T 0\n";
        short_loop(ty, "%v = phi i64 [ %wide, %entry ], [ %w, %loop ]\n", &body, results)
    })
}

/// A search, forwards or backwards, of a slice whose object is known only by the slice's end.
fn searches() -> impl Strategy<Value = String> {
    let walks = select(&[("%base", "%end", 1, "%at"), ("%end", "%base", -1, "%next")][..]);
    let tests = instance(&["icmp PREDICATE T %x, %k", "icmp eq T %x, 90"]);
    (walks, tests, types(), 0..28).prop_map(|((start, stop, step, read), test, ty, offset)| {
        let text = format!(
            "%inner = getelementptr T, ptr @one, i64 {offset}\n%base = freeze ptr %inner
             %end = getelementptr inbounds T, ptr %base, i64 %last\nbr label %loop
             loop:\n%at = phi ptr [ {start}, %entry ], [ %next, %body ]
               %is.over = icmp eq ptr %at, {stop}\nbr i1 %is.over, label %none, label %body
             body:\n%next = getelementptr inbounds T, ptr %at, i64 {step}\n%x = load T, ptr {read}
               %c = {test}\nbr i1 %c, label %found, label %loop
             found:\nstore T 99, ptr {read}\nret T %x
             none:\nret T -1\n"
        );
        module(ty, true, &text)
    })
}
