; A slot that is only ever ended must start anew at each inlined call.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: l:
; CHECK-NEXT: call void @llvm.lifetime.start

target triple = "x86_64-unknown-linux-gnu"

declare void @g(ptr)
define void @f(){ %a = alloca i32
call void @g(ptr %a)
call void @llvm.lifetime.end.p0(ptr %a)
ret void}
define void @m(){ br label %l
l: call void @f()
br label %l}
