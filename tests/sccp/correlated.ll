; What the branches above an instruction say of its operands.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=correlated-propagation %s | FileCheck %s

declare void @see(i1)
declare void @work(i64)

define void @chain(i64 %i, i64 %n, i64 %a, i64 %b) {
; CHECK-LABEL: define void @chain(i64 %i, i64 %n, i64 %a, i64 %b) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %len = call i64 @llvm.umin.i64(i64 %a, i64 %b)
; CHECK-NEXT:    %fits = icmp ule i64 %n, %len
; CHECK-NEXT:    %inside = icmp ult i64 %i, %n
; CHECK-NEXT:    %both = and i1 %fits, %inside
; CHECK-NEXT:    br i1 %both, label %body, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    call void @see(i1 true)
; CHECK-NEXT:    %next = add i64 %i, 1
; CHECK-NEXT:    call void @see(i1 false)
; CHECK-NEXT:    %unknown = icmp ult i64 %next, %n
; CHECK-NEXT:    call void @see(i1 %unknown)
; CHECK-NEXT:    br label %out
; CHECK-EMPTY:
; CHECK-NEXT:  out:
; CHECK-NEXT:    %after = icmp ult i64 %i, %n
; CHECK-NEXT:    call void @see(i1 %after)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %len = call i64 @llvm.umin.i64(i64 %a, i64 %b)
  %fits = icmp ule i64 %n, %len
  %inside = icmp ult i64 %i, %n
  %both = and i1 %fits, %inside
  br i1 %both, label %body, label %out
body:
  %in.a = icmp ult i64 %i, %a
  call void @see(i1 %in.a)
  %next = add i64 %i, 1
  %past = icmp ugt i64 %next, %n
  call void @see(i1 %past)
  %unknown = icmp ult i64 %next, %n
  call void @see(i1 %unknown)
  br label %out
out:
  %after = icmp ult i64 %i, %n
  call void @see(i1 %after)
  ret void
}

define void @arithmetic(i64 %x, i64 %y) {
; CHECK-LABEL: define void @arithmetic(i64 %x, i64 %y) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %small = icmp ult i64 %x, 100
; CHECK-NEXT:    %offset = add i64 %y, -1
; CHECK-NEXT:    %divides = icmp ult i64 %offset, 1000
; CHECK-NEXT:    %both = select i1 %small, i1 %divides, i1 false
; CHECK-NEXT:    br i1 %both, label %body, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %0 = trunc nuw i64 %x to i32
; CHECK-NEXT:    %1 = trunc nuw i64 %y to i32
; CHECK-NEXT:    %2 = udiv i32 %0, %1
; CHECK-NEXT:    %3 = zext i32 %2 to i64
; CHECK-NEXT:    call void @work(i64 %3)
; CHECK-NEXT:    call void @work(i64 %x)
; CHECK-NEXT:    %half = lshr i64 %x, 1
; CHECK-NEXT:    call void @work(i64 %half)
; CHECK-NEXT:    call void @work(i64 %x)
; CHECK-NEXT:    %4 = mul nuw i64 %x, %y
; CHECK-NEXT:    %5 = insertvalue { i64, i1 } zeroinitializer, i64 %4, 0
; CHECK-NEXT:    %overflows = extractvalue { i64, i1 } %5, 1
; CHECK-NEXT:    call void @see(i1 %overflows)
; CHECK-NEXT:    %may.saturate = call i64 @llvm.usub.sat.i64(i64 %x, i64 %y)
; CHECK-NEXT:    call void @work(i64 %may.saturate)
; CHECK-NEXT:    br label %out
; CHECK-EMPTY:
; CHECK-NEXT:  out:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %small = icmp ult i64 %x, 100
  %offset = add i64 %y, -1
  %divides = icmp ult i64 %offset, 1000
  %both = select i1 %small, i1 %divides, i1 false
  br i1 %both, label %body, label %out
body:
  %quotient = sdiv i64 %x, %y
  call void @work(i64 %quotient)
  %rest = srem i64 %x, 128
  call void @work(i64 %rest)
  %half = ashr i64 %x, 1
  call void @work(i64 %half)
  %least = call i64 @llvm.umin.i64(i64 %x, i64 200)
  call void @work(i64 %least)
  %pair = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 %y)
  %overflows = extractvalue { i64, i1 } %pair, 1
  call void @see(i1 %overflows)
  %may.saturate = call i64 @llvm.usub.sat.i64(i64 %x, i64 %y)
  call void @work(i64 %may.saturate)
  br label %out
out:
  ret void
}

; Every way into the loop has shown that something is left.
define void @tested_on_each_edge(i64 %n) {
; CHECK-LABEL: define void @tested_on_each_edge(i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %empty = icmp eq i64 %n, 0
; CHECK-NEXT:    br i1 %empty, label %out, label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %left = phi i64 [ %n, %entry ], [ %rest, %loop ]
; CHECK-NEXT:    call void @see(i1 true)
; CHECK-NEXT:    %rest = lshr i64 %left, 2
; CHECK-NEXT:    %done = icmp eq i64 %rest, 0
; CHECK-NEXT:    br i1 %done, label %out, label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  out:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %out, label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %rest, %loop ]
  %some = icmp ne i64 %left, 0
  call void @see(i1 %some)
  %rest = lshr i64 %left, 2
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %out, label %loop
out:
  ret void
}

; An assumption decides what follows it, and not its own condition.
define i32 @assumed(i8 %x) {
; CHECK-LABEL: define i32 @assumed(i8 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %small = icmp ult i8 %x, 2
; CHECK-NEXT:    call void @llvm.assume(i1 %small)
; CHECK-NEXT:    switch i8 %x, label %other [
; CHECK-NEXT:      i8 1, label %one
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  one:
; CHECK-NEXT:    ret i32 1
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
entry:
  %small = icmp ult i8 %x, 2
  call void @llvm.assume(i1 %small)
  switch i8 %x, label %other [ i8 1, label %one
                               i8 5, label %five ]
one:
  ret i32 1
five:
  ret i32 5
other:
  ret i32 0
}
