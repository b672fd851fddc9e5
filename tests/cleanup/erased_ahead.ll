; RUN: gyre-opt -verify-each -passes=instsimplify -S %s | FileCheck %s

; Erasing the phi erases the two instructions after it. The walk must go on behind them.
; CHECK-LABEL: define i32 @unused_phi(
; CHECK:      loop:
; CHECK-NEXT:   br i1 %again
; CHECK:        ret i32 %x
define i32 @unused_phi(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %unused = phi i32 [ 0, %entry ], [ %second, %loop ]
  %first = mul i32 %x, 3
  %second = mul i32 %first, 5
  %same = add i32 %x, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %same
}
