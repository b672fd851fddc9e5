; The levels that do not vectorize by themselves still follow a pragma.
; RUN: gyre-opt -O1 %s | FileCheck %s
; RUN: gyre-opt -Oz %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @asked(
; CHECK: store <{{[0-9]+}} x i32>
; CHECK-LABEL: define void @unasked(
; CHECK-NOT: store <
define void @asked(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 3
  store i32 %new, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

define void @unasked(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 3
  store i32 %new, ptr %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
