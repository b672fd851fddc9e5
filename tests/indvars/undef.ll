; The last value is umax(%y, 2) - %y, whose two uses of %y must agree even if it is undef.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=indvars %s | FileCheck %s

define i8 @used_twice(i8 %y) {
; CHECK-LABEL: define i8 @used_twice(i8 %y) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = freeze i8 %y
; CHECK-NEXT:    %1 = call i8 @llvm.umax.i8(i8 %0, i8 2)
; CHECK-NEXT:    %final = sub i8 %1, %0
; CHECK-NEXT:    ret i8 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %gap = call i8 @llvm.usub.sat.i8(i8 %i, i8 %y)
  %next = add i8 %i, 1
  %last = icmp eq i8 %next, 3
  br i1 %last, label %done, label %loop
done:
  ret i8 %gap
}
