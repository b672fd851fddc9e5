//! Modules whose call graphs are large in one way.

use std::fmt::Write as _;

/// `@fK(x)`, which reports a negative `x`, and passes its result through each of `callees`.
fn function(text: &mut String, linkage: &str, k: usize, callees: impl Iterator<Item = usize>) {
    put!(text, "\ndefine {linkage} i32 @f{k}(i32 %x) {{\nentry:\n  %low = icmp slt i32 %x, {k}");
    put!(text, "  br i1 %low, label %report, label %rest\nreport:\n  call void @sink(i32 %x)");
    put!(text, "  br label %rest\nrest:\n  %r0 = mul i32 %x, 3");
    let mut calls = 0;
    for callee in callees {
        put!(text, "  %r{} = call i32 @f{callee}(i32 %r{calls})", calls + 1);
        calls += 1;
    }
    put!(text, "  ret i32 %r{calls}\n}}");
}

pub(super) fn sites(text: &mut String, count: usize) {
    function(text, "internal", 0, std::iter::empty());
    function(text, "", 1, std::iter::repeat_n(0, count));
}

/// Each function calls the one before it so many times. Only the last is external.
fn levels(text: &mut String, count: usize, calls: usize) {
    for k in 0..=count {
        let callees = k.checked_sub(1).into_iter().flat_map(|it| std::iter::repeat_n(it, calls));
        function(text, if k < count { "internal" } else { "" }, k, callees);
    }
}

pub(super) fn chain(text: &mut String, count: usize) {
    levels(text, count, 1);
}

pub(super) fn tree(text: &mut String, count: usize) {
    levels(text, count, 2);
}

pub(super) fn cycle(text: &mut String, count: usize) {
    for k in 0..count {
        function(text, "", k, [(k + 1) % count].into_iter());
    }
}
