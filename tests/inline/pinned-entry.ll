; The entry block is not split above an intrinsic that must stay in it.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: call void @f(

target triple = "x86_64-unknown-linux-gnu"

declare void @g()
define void @f(i1 %c){ br i1 %c, label %a, label %b
a: call void @g()
br label %b
b: ret void}
define void @m(i1 %c){ %a = alloca i32
call void @f(i1 %c)
call void (...) @llvm.localescape(ptr %a)
ret void}
