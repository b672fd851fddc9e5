; A fixed slot after an inlined call stays in the entry block.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK-NEXT: %a = alloca
; CHECK-NOT: @f(

target triple = "x86_64-unknown-linux-gnu"

declare void @g()
define void @f(i1 %c){ br i1 %c, label %a, label %b
a: call void @g()
br label %b
b: ret void}
declare void @u(ptr)
define void @m(i1 %c) { call void @f(i1 %c)
%a = alloca i32
call void @u(ptr %a)
ret void}
