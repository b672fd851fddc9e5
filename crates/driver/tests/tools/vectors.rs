//! Vectorized searches, run beside memory that cannot be read.

use crate::{Desk, OPT};

#[test]
fn a_search_reads_no_page_that_the_scalar_loop_would_not() {
    let desk = Desk::with("guarded.c", include_str!("inputs/guarded.c"));
    desk.run("clang-22", "-O2 -Xclang -disable-llvm-passes -S -emit-llvm guarded.c");
    let remarks = desk.run(OPT, "-O2 -S -pass-remarks=loop-vectorize guarded.ll -o vector.ll");
    assert_eq!(remarks.matches("testing all lanes for an exit").count(), 3, "{remarks}");
    desk.run("clang-22", "-Wno-override-module vector.ll -o guarded");
    assert_eq!(desk.run("sh", "-c ./guarded"), "every search agrees\n");
}
