; RUN: gyre-opt -S -passes='loop-mssa(licm)' %s | FileCheck %s

; A fast division may give either of several results. Both phis must see the same one.
; CHECK-LABEL: define void @two_phis(
; CHECK: exit:
; CHECK: [[RATIO:%.*]] = fdiv fast float %a,
; CHECK-NEXT: call void @use(float [[RATIO]], float [[RATIO]])
define void @two_phis(float %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %count = sitofp i32 %i to float
  %ratio = fdiv fast float %a, %count
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  %first = phi float [ %ratio, %loop ]
  %second = phi float [ %ratio, %loop ]
  call void @use(float %first, float %second)
  ret void
}

declare void @use(float, float)
