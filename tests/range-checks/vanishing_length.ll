; The check cannot fail, so it takes the hoisted load with it, and would take that load's address.
; RUN: gyre-opt -S -verify-each --validate -passes=irce %s | FileCheck %s --implicit-check-not='freeze ptr'

; CHECK: {{^}}loop:
; CHECK-NEXT: %i = phi
; CHECK-NEXT: %to = getelementptr

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @fail() noreturn

define void @clear(ptr noundef %header, ptr noundef %data, i64 noundef %n) {
entry:
  %field = getelementptr i8, ptr %header, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %len = load i64, ptr %field
  %is_sane = icmp ule i64 0, %len
  br i1 %is_sane, label %body, label %failed
body:
  %to = getelementptr i64, ptr %data, i64 %i
  store i64 0, ptr %to
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
failed:
  call void @fail()
  unreachable
done:
  ret void
}
