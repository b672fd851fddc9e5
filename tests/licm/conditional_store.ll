; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes='loop(licm)' %s | FileCheck %s
; A store that the loop may skip is made at the exits only to a live slot that nothing else can see.
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @unknown(ptr)

define void @private(i32 %n, i1 %c) {
; CHECK-LABEL: define void @private(i32 %n, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT:    %0 = load i32, ptr %slot, align 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %1 = phi i32 [ %0, %entry ], [ %2, %latch ]
; CHECK-NEXT:    br i1 %c, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %2 = phi i32 [ %1, %loop ], [ %i, %set ]
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %3 = phi i32 [ %2, %latch ]
; CHECK-NEXT:    store i32 %3, ptr %slot, align 1
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %set, label %latch
set:
  store i32 %i, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @dead(i32 %n, i1 %c) {
; CHECK-LABEL: define void @dead(i32 %n, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %slot)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    br i1 %c, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i32 %i, ptr %slot
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %set, label %latch
set:
  store i32 %i, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @escaped(i32 %n, i1 %c) {
; CHECK-LABEL: define void @escaped(i32 %n, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @unknown(ptr %slot)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    br i1 %c, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i32 %i, ptr %slot
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %slot = alloca i32
  call void @unknown(ptr %slot)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %set, label %latch
set:
  store i32 %i, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
