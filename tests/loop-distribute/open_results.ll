; Both halves would need %share. Under `arcp` their two copies of it could disagree.
; RUN: gyre-opt -S -verify-each -passes=loop-distribute %s | FileCheck %s

; CHECK-LABEL: define void @exact(
; CHECK-COUNT-2: fdiv
; CHECK-LABEL: define void @inexact(
; CHECK: fdiv
; CHECK-NOT: fdiv

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @exact(ptr noalias %sums, ptr noalias %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %x = load float, ptr %from
  %share = fdiv float 3.0, %x
  %to = getelementptr float, ptr %out, i64 %i
  store float %share, ptr %to
  %sum.next = fadd float %sum, %share
  %running = getelementptr float, ptr %sums, i64 %i
  store float %sum.next, ptr %running
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 256
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @inexact(ptr noalias %sums, ptr noalias %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %x = load float, ptr %from
  %share = fdiv arcp float 3.0, %x
  %to = getelementptr float, ptr %out, i64 %i
  store float %share, ptr %to
  %sum.next = fadd float %sum, %share
  %running = getelementptr float, ptr %sums, i64 %i
  store float %sum.next, ptr %running
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 256
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.distribute.enable", i1 true}
