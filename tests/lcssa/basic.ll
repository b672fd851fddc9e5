; A value gets a phi only in the exits, and joins of exits, on the way to a use.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='lcssa' %s | FileCheck %s

define i32 @two_exits_join(ptr %p) {
; CHECK-LABEL: define i32 @two_exits_join(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %v = load volatile i32, ptr %p
; CHECK-NEXT:    switch i32 %v, label %loop [
; CHECK-NEXT:      i32 1, label %one
; CHECK-NEXT:      i32 2, label %two
; CHECK-NEXT:      i32 3, label %three
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  one:
; CHECK-NEXT:    %v.lcssa = phi i32 [ %v, %loop ]
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  two:
; CHECK-NEXT:    %v.lcssa1 = phi i32 [ %v, %loop ]
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  three:
; CHECK-NEXT:    ret i32 0
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %v.lcssa2 = phi i32 [ %v.lcssa, %one ], [ %v.lcssa1, %two ]
; CHECK-NEXT:    ret i32 %v.lcssa2
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %v = load volatile i32, ptr %p
  switch i32 %v, label %loop [ i32 1, label %one i32 2, label %two i32 3, label %three ]
one:
  br label %join
two:
  br label %join
three:
  ret i32 0
join:
  ret i32 %v
}
