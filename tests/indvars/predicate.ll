; A loop without effects picks its exit up front, unless a loop inside it may never end.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='indvars' %s | FileCheck %s --check-prefixes=CHECK,ON
; RUN: gyre-opt -verify-each --validate -passes='indvars' -indvars-predicate-loops=false %s | FileCheck %s --check-prefixes=CHECK,OFF

define i1 @fits(i8 %n, i8 %len) {
; ON-LABEL: define i1 @fits(i8 %n, i8 %len) {
; ON-NEXT:  entry:
; ON-NEXT:    %0 = freeze i8 %len
; ON-NEXT:    %1 = freeze i8 %n
; ON-NEXT:    %2 = call i8 @llvm.umin.i8(i8 %1, i8 %0)
; ON-NEXT:    %3 = icmp ne i8 %0, %2
; ON-NEXT:    %4 = icmp ne i8 %1, %2
; ON-NEXT:    br label %loop
; ON-EMPTY:
; ON-NEXT:  loop:
; ON-NEXT:    br i1 %3, label %latch, label %no
; ON-EMPTY:
; ON-NEXT:  latch:
; ON-NEXT:    br i1 %4, label %loop, label %yes
; ON-EMPTY:
; ON-NEXT:  no:
; ON-NEXT:    ret i1 false
; ON-EMPTY:
; ON-NEXT:  yes:
; ON-NEXT:    ret i1 true
; ON-NEXT:  }
; OFF-LABEL: define i1 @fits(i8 %n, i8 %len) {
; OFF-NEXT:  entry:
; OFF-NEXT:    br label %loop
; OFF-EMPTY:
; OFF-NEXT:  loop:
; OFF-NEXT:    %i = phi i8 [ 0, %entry ], [ %next, %latch ]
; OFF-NEXT:    %ok = icmp ne i8 %i, %len
; OFF-NEXT:    br i1 %ok, label %latch, label %no
; OFF-EMPTY:
; OFF-NEXT:  latch:
; OFF-NEXT:    %next = add nuw i8 %i, 1
; OFF-NEXT:    %more = icmp ne i8 %i, %n
; OFF-NEXT:    br i1 %more, label %loop, label %yes
; OFF-EMPTY:
; OFF-NEXT:  no:
; OFF-NEXT:    ret i1 false
; OFF-EMPTY:
; OFF-NEXT:  yes:
; OFF-NEXT:    ret i1 true
; OFF-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ne i8 %i, %len
  br i1 %ok, label %latch, label %no
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %yes
no:
  ret i1 false
yes:
  ret i1 true
}

define void @may_spin(i4 %n, i4 %goal) {
; CHECK-LABEL: define void @may_spin(i4 %n, i4 %goal) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    %i = phi i4 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %more = icmp ne i4 %i, %n
; CHECK-NEXT:    br i1 %more, label %inner.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  inner.preheader:
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    %j = phi i4 [ %j.next, %inner ], [ 0, %inner.preheader ]
; CHECK-NEXT:    %j.next = add i4 %j, 2
; CHECK-NEXT:    %missed = icmp ne i4 %j, %goal
; CHECK-NEXT:    br i1 %missed, label %inner, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add nuw i4 %i, 1
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ne i4 %i, %n
  br i1 %more, label %inner, label %done
inner:
  %j = phi i4 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i4 %j, 2
  %missed = icmp ne i4 %j, %goal
  br i1 %missed, label %inner, label %latch
latch:
  %next = add i4 %i, 1
  br label %outer
done:
  ret void
}
