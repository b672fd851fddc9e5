; RUN: gyre-opt -verify-each -passes=simplifycfg -S %s | FileCheck %s

; The first round cuts the back edge, and only the second can fold the phi and then the comparison.
; CHECK-LABEL: define void @phi_folds_late(
; CHECK-NEXT: entry:
; CHECK-NEXT:   store i32 1, ptr %p
; CHECK-NEXT:   store i32 2, ptr %p
; CHECK-NEXT:   ret void
define void @phi_folds_late(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %x, %latch ]
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %first, label %latch
first:
  store i32 1, ptr %p
  br label %latch
latch:
  store i32 2, ptr %p
  br i1 false, label %loop, label %done
done:
  ret void
}
