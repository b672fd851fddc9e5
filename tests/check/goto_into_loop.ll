; A promise of progress on a branch that is no latch binds again once the side entry is gone.
; That is no new undefined behaviour: the runs that never end decide nothing.

; RUN: gyre-opt -S -passes=simplifycfg %s -o %t
; RUN: FileCheck %s --check-prefix=OUTPUT < %t
; RUN: gyre-check %s %t | FileCheck %s

; OUTPUT: br i1 %stay, label %top, label %exit, !llvm.loop
; CHECK: checked 1 of 1 changed functions: 0 with a difference

define void @f(i1 %stay) {
entry:
  br i1 false, label %middle, label %top
top:
  br label %middle
middle:
  br i1 %stay, label %top, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
