; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=loop-reroll %s | FileCheck %s

; The second call may end the program before %m is branched on, so %m is frozen.
define void @stops_early(i64 %m) {
; CHECK-LABEL: define void @stops_early(i64 %m) {
; CHECK-NEXT:  e:
; CHECK-NEXT:    %0 = freeze i64 %m
; CHECK-NEXT:    %1 = shl i64 %0, 1
; CHECK-NEXT:    %2 = add i64 %1, -2
; CHECK-NEXT:    %3 = lshr i64 %2, 1
; CHECK-NEXT:    %4 = shl i64 %3, 1
; CHECK-NEXT:    %5 = add i64 %4, 2
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %index = phi i64 [ 0, %e ], [ %index.next, %l ]
; CHECK-NEXT:    call void @h(i64 %index)
; CHECK-NEXT:    %index.next = add i64 %index, 1
; CHECK-NEXT:    %index.test = icmp ne i64 %index.next, %5
; CHECK-NEXT:    br i1 %index.test, label %l, label %x1
; CHECK-EMPTY:
; CHECK-NEXT:  x1:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%n, %l]
  call void @h(i64 %i)
  %j = add i64 %i, 1
  call void @h(i64 %j)
  %n = add i64 %i, 2
  %mm = shl nuw i64 %m, 1
  %c = icmp ne i64 %n, %mm
  br i1 %c, label %l, label %x1
x1:
  ret void
}
declare void @h(i64)
