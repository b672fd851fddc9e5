; No phi can join the tokens of two landing pads.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: invoke void @f(

target triple = "x86_64-unknown-linux-gnu"

declare void @g()
declare i32 @p(...)
define void @f() personality ptr @p { invoke void @g() to label %o unwind label %l
o: ret void
l: %e = landingpad token cleanup
resume token %e}
define void @m() personality ptr @p { invoke void @f() to label %o unwind label %l
o: ret void
l: %e = landingpad token cleanup
resume token %e}
