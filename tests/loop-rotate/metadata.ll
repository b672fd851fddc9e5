; The loop's id moves to the new latch, and the header's weights are shared out between it and the guard.
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s

; CHECK-LABEL: @weighted
; CHECK: br i1 %more.guard, label %body.preheader, label %done, !prof [[GUARD:![0-9]+]]{{$}}
; CHECK: br i1 %more, label %body, label %done.loopexit, !prof [[LATCH:![0-9]+]], !llvm.loop !0
; CHECK: [[GUARD]] = !{!"branch_weights", i32 199, i32 1}
; CHECK: [[LATCH]] = !{!"branch_weights", i32 801, i32 199}

declare void @use(i32)

define void @weighted(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !prof !2
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 1000, i32 200}
