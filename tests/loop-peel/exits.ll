; Each peeled iteration keeps its exits, which may join, fail or deoptimize.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-peel -unroll-peel-count=1 %s | FileCheck %s
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll -unroll-force-peel-count=1 %s | FileCheck %s

declare i32 @llvm.experimental.deoptimize.i32(...)
declare void @fail() noreturn

define i32 @many(i32 %n) {
; CHECK-LABEL: define i32 @many(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i32 [ 2, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %rest = urem i32 %n, %i
; CHECK-NEXT:    switch i32 %rest, label %latch [
; CHECK-NEXT:      i32 1, label %left
; CHECK-NEXT:      i32 2, label %right
; CHECK-NEXT:      i32 3, label %broken
; CHECK-NEXT:      i32 4, label %slow
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br label %head, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  left:
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i, %head ]
; CHECK-NEXT:    br label %joined
; CHECK-EMPTY:
; CHECK-NEXT:  right:
; CHECK-NEXT:    %i.lcssa1 = phi i32 [ %i, %head ]
; CHECK-NEXT:    br label %joined
; CHECK-EMPTY:
; CHECK-NEXT:  joined:
; CHECK-NEXT:    %i.lcssa2 = phi i32 [ %i.lcssa, %left ], [ %i.lcssa1, %right ]
; CHECK-NEXT:    ret i32 %i.lcssa2
; CHECK-EMPTY:
; CHECK-NEXT:  broken:
; CHECK-NEXT:    call void @fail()
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  slow:
; CHECK-NEXT:    %i.lcssa3 = phi i32 [ %i, %head ]
; CHECK-NEXT:    %late = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i.lcssa3) ]
; CHECK-NEXT:    ret i32 %late
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %rest = urem i32 %n, %i
  switch i32 %rest, label %latch [
    i32 1, label %left
    i32 2, label %right
    i32 3, label %broken
    i32 4, label %slow
  ]
latch:
  %next = add i32 %i, 1
  br label %head
left:
  br label %joined
right:
  br label %joined
joined:
  ret i32 %i
broken:
  call void @fail()
  unreachable
slow:
  %late = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i) ]
  ret i32 %late
}
