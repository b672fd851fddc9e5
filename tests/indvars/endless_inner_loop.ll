; The counter would overflow only after an inner loop that never ends, so the outer loop has no count.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=indvars,loop-deletion %s | FileCheck %s

target datalayout = "e-n8:16:32:64"
define void @inclusive(i8 %n, ptr %p) {
; CHECK-LABEL: define void @inclusive(i8 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i8 @llvm.smax.i8(i8 %n, i8 -1)
; CHECK-NEXT:    %1 = add i8 %0, 1
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %i1, %l ]
; CHECK-NEXT:    %c = icmp ne i8 %i, %1
; CHECK-NEXT:    br i1 %c, label %b, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    store i8 %i, ptr %p
; CHECK-NEXT:    %s = icmp eq i8 %i, 5
; CHECK-NEXT:    br label %in
; CHECK-EMPTY:
; CHECK-NEXT:  in:
; CHECK-NEXT:    br i1 %s, label %in, label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i1 = add nuw nsw i8 %i, 1
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %h
h:
  %i = phi i8 [0,%entry],[%i1,%l]
  %c = icmp sle i8 %i, %n
  br i1 %c, label %b, label %x
b:
  store i8 %i, ptr %p
  %s = icmp eq i8 %i, 5
  br label %in
in:
  br i1 %s, label %in, label %l
l:
  %i1 = add nsw i8 %i, 1
  br label %h
x:
  ret void
}

define void @unequal(i8 %n, ptr %p) {
; CHECK-LABEL: define void @unequal(i8 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %i1, %l ]
; CHECK-NEXT:    %c = icmp ne i8 %i, %n
; CHECK-NEXT:    br i1 %c, label %b, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    %t = icmp ule i8 %i, %n
; CHECK-NEXT:    br label %in
; CHECK-EMPTY:
; CHECK-NEXT:  in:
; CHECK-NEXT:    br i1 %t, label %l, label %in
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i1 = add nuw i8 %i, 4
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %h
h:
  %i = phi i8 [0,%entry],[%i1,%l]
  %c = icmp ne i8 %i, %n
  br i1 %c, label %b, label %x
b:
  %t = icmp ule i8 %i, %n
  br label %in
in:
  br i1 %t, label %l, label %in
l:
  %i1 = add nuw i8 %i, 4
  br label %h
x:
  ret void
}

