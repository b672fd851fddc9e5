; Guards and widenable branches fail early in place of a copy of the loop.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-predication),guard-widening' %s | FileCheck %s

declare void @llvm.experimental.guard(i1, ...)
declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.deoptimize.isVoid(...)

define void @guard(i32 noundef %len, i32 noundef %n, i1 %ready) {
; CHECK-LABEL: define void @guard(i32 noundef %len, i32 noundef %n, i1 %ready) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i32 %n, -1
; CHECK-NEXT:    %1 = icmp ult i32 %0, %len
; CHECK-NEXT:    %2 = select i1 %ready, i1 %1, i1 false
; CHECK-NEXT:    call void (i1, ...) @llvm.experimental.guard(i1 %2) [ "deopt"(i32 0) ]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
; CHECK-NEXT:    %i.next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 %ready) [ "deopt"(i32 0) ]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %ok = icmp ult i32 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %ok) [ "deopt"(i32 %i) ]
  %i.next = add nuw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @branch(i32 noundef %len, i32 noundef %n, i32 %key) {
; CHECK-LABEL: define void @branch(i32 noundef %len, i32 noundef %n, i32 %key) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i32 %n, -1
; CHECK-NEXT:    %1 = icmp ult i32 %0, %len
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
; CHECK-NEXT:    %mixed = xor i32 %i, %key
; CHECK-NEXT:    %also = icmp ult i32 %mixed, %len
; CHECK-NEXT:    %may = call i1 @llvm.experimental.widenable.condition()
; CHECK-NEXT:    %2 = select i1 %1, i1 %also, i1 false
; CHECK-NEXT:    %3 = and i1 %2, %may
; CHECK-NEXT:    br i1 %3, label %latch, label %leave
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %i.next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  leave:
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i, %loop ]
; CHECK-NEXT:    call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 %i.lcssa) ]
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %in = icmp ult i32 %i, %len
  %mixed = xor i32 %i, %key
  %also = icmp ult i32 %mixed, %len
  %ok = select i1 %in, i1 %also, i1 false
  %may = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %ok, %may
  br i1 %go, label %latch, label %leave
latch:
  %i.next = add nuw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
leave:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 %i) ]
  ret void
done:
  ret void
}

define void @neighbours(i32 %i, i32 %len) {
; CHECK-LABEL: define void @neighbours(i32 %i, i32 %len) {
; CHECK-NEXT:    %first = icmp ult i32 %i, %len
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %second = icmp ult i32 %next, %len
; CHECK-NEXT:    %1 = freeze i1 %second
; CHECK-NEXT:    %2 = select i1 %first, i1 %1, i1 false
; CHECK-NEXT:    call void (i1, ...) @llvm.experimental.guard(i1 %2) [ "deopt"(i32 1) ]
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %first = icmp ult i32 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %first) [ "deopt"(i32 1) ]
  %next = add nuw i32 %i, 1
  %second = icmp ult i32 %next, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %second) [ "deopt"(i32 2) ]
  ret void
}
