; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=correlated-propagation %s | FileCheck %s
; Two uses of `undef` may differ, so only a branch or `noundef` shows that a difference cannot wrap.

define i8 @masked(i1 noundef %c, i8 noundef %m) {
; CHECK-LABEL: define i8 @masked(i1 noundef %c, i8 noundef %m) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %x = select i1 %c, i8 undef, i8 7
; CHECK-NEXT:    br label %b
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    %y = and i8 %x, %m
; CHECK-NEXT:    %d = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
; CHECK-NEXT:    ret i8 %d
; CHECK-NEXT:  }
entry:
  %x = select i1 %c, i8 undef, i8 7
  br label %b
b:
  %y = and i8 %x, %m
  %d = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %d
}

define i8 @defined(i8 noundef %x, i8 %m) {
; CHECK-LABEL: define i8 @defined(i8 noundef %x, i8 %m) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %b
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    %y = and i8 %x, %m
; CHECK-NEXT:    %0 = sub nuw i8 %x, %y
; CHECK-NEXT:    ret i8 %0
; CHECK-NEXT:  }
entry:
  br label %b
b:
  %y = and i8 %x, %m
  %d = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %d
}

define i8 @tested(i8 %x, i8 %y) {
; CHECK-LABEL: define i8 @tested(i8 %x, i8 %y) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %c = icmp ult i8 %y, %x
; CHECK-NEXT:    br i1 %c, label %b, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    %0 = sub nuw i8 %x, %y
; CHECK-NEXT:    ret i8 %0
; CHECK-EMPTY:
; CHECK-NEXT:  out:
; CHECK-NEXT:    ret i8 0
; CHECK-NEXT:  }
entry:
  %c = icmp ult i8 %y, %x
  br i1 %c, label %b, label %out
b:
  %d = call i8 @llvm.usub.sat.i8(i8 %x, i8 %y)
  ret i8 %d
out:
  ret i8 0
}
