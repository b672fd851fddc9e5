; All landing pads of a function have one type.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: call void @f(

target triple = "x86_64-unknown-linux-gnu"

declare void @g()
declare i32 @p(...)
define void @f() personality ptr @p { invoke void @g() to label %o unwind label %l
o: ret void
l: %e = landingpad {ptr,i64} cleanup
resume {ptr,i64} %e}
define void @m() personality ptr @p { call void @f()
invoke void @g() to label %o unwind label %l
o: ret void
l: %e = landingpad {ptr,i32} cleanup
resume {ptr,i32} %e}
