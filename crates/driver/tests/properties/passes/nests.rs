//! Properties of the passes that reorder the iterations of a nest.
//!
//! All arrays lie in one global, some at places that arguments choose, so they overlap on some runs.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::passes;

properties! {
    nest: passes("loop-nest<max-cost=10000>").on(nests()).showing("loop-nest").slow(), fires 25%;
    nest_in_blocks: passes("loop-nest").on(products()).showing("blocked in registers").slow(), fires 10%;
    nest_packed: passes("loop-nest<max-pack=160>").with(tiny_caches).on(tall_products()).showing("llvm.memcpy").with_fuel(40_000).slow(), fires 8%;
    nest_triangles: passes("loop-nest<max-cost=10000>").on(triangles()).showing("common part").with_fuel(15_000).slow(), fires 20%;
    interchange: passes("loop(loop-interchange<max-cost=10000>)").on(nests()).showing("interchanged").slow(), fires 25%;
    unroll_and_jam: passes("loop(loop-unroll-and-jam)").with(jam).on(nests()).showing("jammed").slow(), fires 20%;
    fusion: passes("loop-fusion").on(siblings()).showing("fused").slow(), fires 15%;
    o3_nests: passes("default<O3>").on(prop_oneof![nests(), products(), siblings()]).slow(), fires 90%;
}

fn jam(options: &mut gyre::Options) {
    (options.jam.is_allowed, options.jam.count) = (true, Some(3));
}

/// With these, every tile is narrow and every operand is spread out.
fn tiny_caches(options: &mut gyre::Options) {
    let text = include_str!("../../../../analysis/target/targets/x86-64.ron");
    let text = text.replace("second: 524288", "second: 128");
    options.unroll.target = Some(gyre::Target::from_ron(&text).expect("it is valid"));
}

/// An element of an array, by two of some counters, each with a small offset.
#[derive(Clone, Debug)]
struct Element {
    array: &'static str,
    subscripts: [(&'static str, i32); 2],
    is_wide: bool,
}

fn element(
    arrays: &'static [&str],
    counters: &'static [&str],
) -> impl Strategy<Value = Element> + use<> {
    let subscript = || (select(counters), select(&[0, 0, 0, 0, 1, -1][..]));
    (select(arrays), subscript(), subscript(), 0..24).prop_map(|(array, row, column, wide)| {
        Element { array, subscripts: [row, column], is_wide: wide == 0 }
    })
}

#[derive(Default)]
struct Text {
    body: String,
    block: String,
    names: u32,
}

impl Text {
    fn value(&mut self, operation: &str) -> String {
        self.names += 1;
        self.body += &format!("%v{} = {operation}\n", self.names);
        format!("%v{}", self.names)
    }

    fn address(&mut self, element: &Element) -> String {
        let [row, column] = element
            .subscripts
            .map(|(counter, offset)| self.value(&format!("add i64 {counter}, {offset}")));
        let width = if element.array == "%flat" { "%width" } else { "16" };
        let start = self.value(&format!("mul i64 {row}, {width}"));
        let index = self.value(&format!("add i64 {start}, {column}"));
        self.value(&format!("getelementptr i32, ptr {}, i64 {index}", element.array))
    }

    fn load(&mut self, element: &Element) -> String {
        let address = self.address(element);
        if !element.is_wide {
            return self.value(&format!("load i32, ptr {address}"));
        }
        let both = self.value(&format!("load i64, ptr {address}, align 4"));
        let high = self.value(&format!("lshr i64 {both}, 32"));
        self.value(&format!("trunc i64 {high} to i32"))
    }

    fn store(&mut self, value: &str, element: &Element) {
        let address = self.address(element);
        self.body += &format!("store i32 {value}, ptr {address}\n");
    }

    /// An operation in which order matters.
    fn mix(&mut self, left: &str, right: &str) -> String {
        let tripled = self.value(&format!("mul i32 {left}, 3"));
        self.value(&format!("add i32 {tripled}, {right}"))
    }

    fn update(&mut self, (target, source): &(Element, Element)) {
        let (old, other) = (self.load(target), self.load(source));
        let new = self.mix(&old, &other);
        self.store(&new, target);
    }

    /// A guarded loop over `%counter`. It carries `%counter.sum`, whose last value is returned.
    fn repeat(
        &mut self,
        counter: &str,
        [start, end]: [&str; 2],
        initial: Option<&str>,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let (c, before) = (counter, self.block.clone());
        self.body += &format!(
            "%{c}.any = icmp slt i64 {start}, {end}\nbr i1 %{c}.any, label %{c}.head, label %{c}.after
             {c}.head:\n%{c} = phi i64 [ {start}, %{before} ], [ %{c}.next, %{c}.latch ]\n"
        );
        if let Some(initial) = initial {
            self.body +=
                &format!("%{c}.sum = phi i32 [ {initial}, %{before} ], [ %{c}.new, %{c}.latch ]\n");
        }
        self.block = format!("{c}.head");
        let new = body(self);
        self.body += &format!(
            "%{c}.new = add i32 {new}, 0\n%{c}.next = add nsw i64 %{c}, 1
             %{c}.more = icmp slt i64 %{c}.next, {end}\nbr i1 %{c}.more, label %{c}.head, label %{c}.after\n{c}.after:\n"
        );
        self.body = self.body.replace(&format!("%{c}.latch ]"), &format!("%{} ]", self.block));
        let last = std::mem::replace(&mut self.block, format!("{c}.after"));
        initial.map_or_else(String::new, |it| {
            self.value(&format!("phi i32 [ {it}, %{before} ], [ %{c}.new, %{last} ]"))
        })
    }

    /// Gives one element in five of the first 800 of each global a value of its own.
    fn fill_memory(&mut self) {
        self.body += "br label %fill
            fill:
              %at = phi i32 [ 0, %entry ], [ %at.next, %fill ]\n%at.next = add i32 %at, 5
              %in.all = getelementptr i32, ptr @all, i32 %at\nstore i32 %at, ptr %in.all
              %in.other = getelementptr i32, ptr @other, i32 %at\nstore i32 %at, ptr %in.other
              %is_full = icmp ugt i32 %at, 800\nbr i1 %is_full, label %filled, label %fill
            filled:\n";
        self.block = "filled".to_owned();
    }

    fn module(fill: impl FnOnce(&mut Self)) -> String {
        let mut text = Self { block: "entry".to_owned(), ..Self::default() };
        fill(&mut text);
        format!(
            "target datalayout = \"e-i64:64-n8:16:32:64\"\ntarget triple = \"x86_64-unknown-linux-gnu\"
             @all = global [4096 x i32] zeroinitializer\n@other = global [1024 x i32] zeroinitializer
             define void @f(i2 noundef %few, i2 noundef %more, i2 noundef %place, i1 noundef %narrow) {{
             entry:
               %l = zext i2 %few to i64\n%extra = zext i2 %more to i64
               %m = add i64 %extra, 2\n%n = add i64 %extra, 7
               %width = select i1 %narrow, i64 5, i64 12
               %a = getelementptr i32, ptr @all, i64 64\n%b = getelementptr i32, ptr @other, i64 64
               %far = zext i2 %place to i64\n%offset = mul i64 %far, 300
               %near = getelementptr i32, ptr @all, i64 %offset\n%moved = getelementptr i32, ptr %near, i64 81
               %flat = freeze ptr %moved
               {}ret void\n}}",
            text.body
        )
    }
}

const ARRAYS: &[&str] = &["%a", "%b", "%flat"];

/// Nests of two or three loops, with a running total and statements at any level.
fn nests() -> impl Strategy<Value = String> {
    let update = |counters| (element(ARRAYS, counters), element(ARRAYS, counters));
    let inner =
        select(&[["0", "%l"], ["0", "%l"], ["1", "3"], ["0", "%i"], ["0", "%j"], ["%j", "%m"]][..]);
    let middle = select(&[["0", "%n"], ["0", "%n"], ["1", "10"], ["%i", "%n"]][..]);
    let target = (select(ARRAYS), select(&[["%i", "%j"], ["%j", "%i"], ["0", "%j"]][..]));
    let statements = (
        vec(update(&["%j", "%k"]), 0..2),
        vec(update(&["%i", "%j"]), 0..2),
        element(ARRAYS, &["%i", "%j", "%k"]),
    );
    (inner, middle, target, statements, any::<bool>()).prop_map(
        |(inner, middle, (array, counters), (deep, before, term), uses_counter)| {
            Text::module(|text| {
                text.repeat("i", ["0", "2"], None, |text| {
                    text.repeat("j", middle, None, |text| {
                        if deep.is_empty() {
                            before.iter().for_each(|it| text.update(it));
                        }
                        let initial = if uses_counter {
                            text.value("trunc i64 %j to i32")
                        } else {
                            "1".to_owned()
                        };
                        let total = text.repeat("k", inner, Some(&initial), |text| {
                            deep.iter().for_each(|it| text.update(it));
                            let term = text.load(&term);
                            text.mix("%k.sum", &term)
                        });
                        text.store(
                            &total,
                            &Element {
                                array,
                                subscripts: counters.map(|it| (it, 0)),
                                is_wide: false,
                            },
                        );
                        "0".to_owned()
                    });
                    "0".to_owned()
                });
            })
        },
    )
}

/// Products of matrices in any layout, which sum in a register or in memory.
fn products() -> impl Strategy<Value = String> {
    let matrix = |counters: [&'static str; 2]| {
        (select(ARRAYS), any::<bool>()).prop_map(move |(array, is_turned)| {
            let [row, column] = counters.map(|it| (it, 0));
            Element {
                array,
                subscripts: if is_turned { [column, row] } else { [row, column] },
                is_wide: false,
            }
        })
    };
    (matrix(["%i", "%k"]), matrix(["%k", "%j"]), matrix(["%i", "%j"]), any::<bool>()).prop_map(
        |(left, right, result, is_in_memory)| {
            Text::module(|text| {
                text.fill_memory();
                text.repeat("i", ["0", "%m"], None, |text| {
                    text.repeat("j", ["0", "%n"], None, |text| {
                        let address = text.address(&result);
                        let total =
                            text.repeat("k", ["0", "%l"], (!is_in_memory).then_some("0"), |text| {
                                let (left, right) = (text.load(&left), text.load(&right));
                                let term = text.value(&format!("xor i32 {left}, {right}"));
                                let old = if is_in_memory {
                                    text.value(&format!("load i32, ptr {address}"))
                                } else {
                                    "%k.sum".to_owned()
                                };
                                let new = text.mix(&old, &term);
                                if is_in_memory {
                                    text.body += &format!("store i32 {new}, ptr {address}\n");
                                }
                                new
                            });
                        if !is_in_memory {
                            text.store(&total, &result);
                        }
                        "0".to_owned()
                    });
                    "0".to_owned()
                });
            })
        },
    )
}

/// Triangular nests with a running total, whose loads may read what earlier iterations stored.
fn triangles() -> impl Strategy<Value = String> {
    let bounds = select(
        &[["0", "%j"], ["0", "%j"], ["0", "%past"], ["2", "%j"], ["-1", "%j"], ["%j", "19"]][..],
    );
    let (read, written) = (&["%j", "%k", "%k", "1"], &["%j", "%j", "1"]);
    let stores = (vec(element(ARRAYS, written), 0..2), 0..3, element(ARRAYS, written));
    let loads = (element(ARRAYS, written), vec(element(ARRAYS, read), 1..3));
    (bounds, loads, stores, any::<bool>()).prop_map(
        |(bounds, (initial, terms), (extra, place, result), is_in_memory)| {
            let text = Text::module(|text| {
                text.fill_memory();
                let end = text.value("add i64 %extra, 19");
                text.repeat("j", ["3", &end], None, |text| {
                    text.body += "%past = add nsw i64 %j, 1\n";
                    extra.iter().filter(|_| place == 0).for_each(|it| text.store("7", it));
                    let fixed = extra.first().map(|it| text.address(it));
                    let cell = is_in_memory.then(|| text.address(&result));
                    let initial = text.load(&initial);
                    let total = text.repeat("k", bounds, Some(&initial), |text| {
                        let so_far = match &cell {
                            Some(cell) => text.value(&format!("load i32, ptr {cell}")),
                            None => "%k.sum".to_owned(),
                        };
                        let total = terms.iter().fold(so_far, |total, term| {
                            let term = text.load(term);
                            text.mix(&total, &term)
                        });
                        for address in cell.iter().chain(fixed.iter().filter(|_| place == 1)) {
                            text.body += &format!("store i32 {total}, ptr {address}\n");
                        }
                        total
                    });
                    text.store(&total, &result);
                    "0".to_owned()
                });
            });
            // Rows must be wider than the triangle.
            text.replace(", 16\n", ", 32\n")
        },
    )
}

/// Products with no guards, whose outer loop runs often enough for a packed copy.
fn tall_products() -> impl Strategy<Value = String> {
    products().prop_map(|text| {
        let text = text.replace("%m = add i64 %extra, 2", "%m = add i64 %extra, 31").replace(
            "%l = zext i2 %few to i64",
            "%some = zext i2 %few to i64\n%l = or i64 %some, 2",
        );
        let total = "= phi i32 [ 0, %j.head ], [ %k.new, %k.head ]";
        let text = match text.rsplit_once(total).filter(|it| it.0.contains("k.after:")) {
            Some((before, after)) => format!("{before}= phi i32 [ %k.new, %k.head ]{after}"),
            None => text,
        };
        without_guards(text, &["j", "k"])
    })
}

/// `text`, with no way round the loops over `counters`.
fn without_guards(text: String, counters: &[&str]) -> String {
    counters.iter().fold(text, |text, it| {
        text.replace(
            &format!("br i1 %{it}.any, label %{it}.head, label %{it}.after"),
            &format!("br label %{it}.head"),
        )
    })
}

/// Two or three nests in a row, over the same iterations.
fn siblings() -> impl Strategy<Value = String> {
    let cell = || (select(ARRAYS), -1..=1, -1..=1, 0..3);
    vec((cell(), cell()), 2..4).prop_map(|nests| {
        let text = Text::module(|text| {
            for (number, (target, source)) in nests.into_iter().enumerate() {
                let [row, column] = [["%i", "%j"], ["%p", "%q"], ["%x", "%y"]][number];
                let element = |(array, down, right, moves): (_, i32, i32, i32)| {
                    let [down, right] = [down, right].map(|it| if moves == 0 { it } else { 0 });
                    Element { array, subscripts: [(row, down), (column, right)], is_wide: false }
                };
                text.repeat(&row[1..], ["0", "4"], None, |text| {
                    text.repeat(&column[1..], ["0", "%m"], None, |text| {
                        text.update(&(element(target), element(source)));
                        "0".to_owned()
                    });
                    "0".to_owned()
                });
            }
        });
        // The outer loops always run, and fusion looks for no guard between them.
        without_guards(text, &["i", "p", "x"])
    })
}
