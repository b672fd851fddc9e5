//! The exact answers for the usual shapes of nest.

use gyre_alias::Aliases;
use gyre_dependence::{Direction, Distance, Nest};
use gyre_domtree::DomTree;
use gyre_ir_text::Document;
use gyre_loopinfo::LoopForest;
use gyre_scev::{Cache, Scev};

/// The vectors from a store to a load, for `i` in `0..n` and `j` in `first..n`.
///
/// `subscripts` computes `%to` and `%from`.
fn vectors(first: &str, subscripts: &str) -> String {
    let text = format!(
        "define void @f(ptr %a, i64 %n) {{
        entry:
          br label %outer
        outer:
          %i = phi i64 [ 0, %entry ], [ %i1, %latch ]
          %i1 = add i64 %i, 1
          %row = mul i64 %i, %n
          %enter = icmp ult i64 {first}, %n
          br i1 %enter, label %inner, label %latch
        inner:
          %j = phi i64 [ {first}, %outer ], [ %j1, %inner ]
          %j1 = add i64 %j, 1
          {subscripts}
          %p = getelementptr double, ptr %a, i64 %to
          %q = getelementptr double, ptr %a, i64 %from
          store double 0.0, ptr %p
          %x = load double, ptr %q
          %more = icmp ne i64 %j1, %n
          br i1 %more, label %inner, label %latch
        latch:
          %again = icmp ne i64 %i1, %n
          br i1 %again, label %outer, label %done
        done:
          ret void
        }}"
    );
    let document = Document::parse(text).unwrap();
    let function = &document.functions().unwrap()[0];
    let (dominators, mut cache) = (DomTree::new(function), Cache::default());
    let loops = LoopForest::new(function, &dominators);
    let mut scev = Scev::new(function, &dominators, &loops, &mut cache);
    let nest = Nest::new(&mut scev, loops.children(None)[0]).unwrap();
    let [store, load] = &nest.accesses[..] else { panic!("there are two accesses") };
    let dependence = nest.dependence(&mut scev, &mut Aliases::default(), store, load).unwrap();
    let spell = |it: &Distance| match (it.exact, it.direction) {
        (Some(exact), _) => exact.to_string(),
        (_, Direction::Less) => "<".to_owned(),
        _ => ">".to_owned(),
    };
    let all =
        dependence.vectors.iter().map(|it| it.iter().map(spell).collect::<Vec<_>>().join(","));
    all.collect::<Vec<_>>().join(" ")
}

#[test]
fn flat_rows_are_recovered() {
    let same = "%to = add i64 %row, %j\n%from = add i64 %to, 0";
    assert_eq!(vectors("0", same), "0,0");
    assert_eq!(vectors("%i1", same), "0,0");
    let above_left = "%to = add i64 %row, %j\n%up = sub i64 %to, %n\n%from = sub i64 %up, 1";
    assert_eq!(vectors("1", above_left), "1,1");
}

#[test]
fn a_missing_subscript_allows_any_distance() {
    assert_eq!(vectors("0", "%to = add i64 %j, 0\n%from = add i64 %j, 0"), "<,0 0,0 >,0");
}

#[test]
fn the_triangles_of_a_matrix_are_apart() {
    let transposed =
        "%to = add i64 %row, %j\n%column = mul i64 %j, %n\n%from = add i64 %column, %i";
    assert_eq!(vectors("%i1", transposed), "");
    assert_eq!(vectors("0", transposed), "<,> 0,0 >,<");
}

#[test]
fn even_and_odd_elements_are_apart() {
    assert_eq!(vectors("0", "%to = shl i64 %j, 1\n%from = add i64 %to, 1"), "");
}
