; The store sees the widenable condition too, and only ever as true. So the branch on it stays.
; RUN: gyre-opt -verify-each -passes=irce %s | FileCheck %s

; CHECK: loop:
; CHECK: %passes = and i1 %inside, %may
; CHECK-NEXT: br i1 %passes, label %body, label %deopt

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.deoptimize.isVoid(...)

define void @seen(ptr %a, i64 %n, i64 %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %may = call i1 @llvm.experimental.widenable.condition()
  %inside = icmp ult i64 %i, %len
  %passes = and i1 %inside, %may
  br i1 %passes, label %body, label %deopt
body:
  %to = getelementptr i8, ptr %a, i64 %i
  store i1 %may, ptr %to
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
deopt:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
exit:
  ret void
}
