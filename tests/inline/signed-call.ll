; A call with a `ptrauth` bundle must not become direct.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: call void @f(

target triple = "x86_64-unknown-linux-gnu"

declare void @g()
define void @f(ptr %p){ call void %p() ["ptrauth"(i32 0, i64 0)]
ret void}
define void @m(){ call void @f(ptr @g)
ret void}
