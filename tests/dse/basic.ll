; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=inferattrs,dse %s | FileCheck %s
; Writes that nothing reads, and their near misses.
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @unknown(ptr)
declare void @may_throw() memory(none) willreturn
declare void @free(ptr)

define void @overwritten_on_both_ways(ptr %p, i1 %c) {
; CHECK-LABEL: define void @overwritten_on_both_ways(ptr %p, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %left, label %right
; CHECK-EMPTY:
; CHECK-NEXT:  left:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  right:
; CHECK-NEXT:    store i64 2, ptr %p
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  store i32 0, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  ret void
right:
  store i64 2, ptr %p
  ret void
}

define void @seen_on_unwinding(ptr %p, ptr dead_on_unwind %q) {
; CHECK-LABEL: define void @seen_on_unwinding(ptr %p, ptr dead_on_unwind %q) {
; CHECK-NEXT:    store i32 0, ptr %p
; CHECK-NEXT:    call void @may_throw()
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    store i32 1, ptr %q
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  store i32 0, ptr %p
  store i32 0, ptr %q
  call void @may_throw()
  store i32 1, ptr %p
  store i32 1, ptr %q
  ret void
}

define void @end_of_life(ptr %heap) {
; CHECK-LABEL: define void @end_of_life(ptr %heap) {
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT:    store i32 1, ptr %slot
; CHECK-NEXT:    call void @unknown(ptr %slot)
; CHECK-NEXT:    store i32 2, ptr %slot
; CHECK-NEXT:    store volatile i32 3, ptr %slot
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %slot)
; CHECK-NEXT:    call void @free(ptr %heap)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @unknown(ptr %slot)
  store i32 2, ptr %slot
  store volatile i32 3, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  store i32 4, ptr %heap
  call void @free(ptr %heap)
  ret void
}

define void @shortened(ptr %p) {
; CHECK-LABEL: define void @shortened(ptr %p) {
; CHECK-NEXT:    %1 = getelementptr i8, ptr %p, i64 8
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 8 %1, i8 0, i64 16, i1 false)
; CHECK-NEXT:    store i64 1, ptr %p
; CHECK-NEXT:    %last = getelementptr i8, ptr %p, i64 24
; CHECK-NEXT:    store i64 2, ptr %last
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 32, i1 false)
  store i64 1, ptr %p
  %last = getelementptr i8, ptr %p, i64 24
  store i64 2, ptr %last
  ret void
}

define i32 @read_by_the_next_iteration(i64 %n) {
; CHECK-LABEL: define i32 @read_by_the_next_iteration(i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca [16 x i32]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %from = getelementptr i32, ptr %slot, i64 %i
; CHECK-NEXT:    %v = load i32, ptr %from
; CHECK-NEXT:    %next = add i64 %i, 1
; CHECK-NEXT:    %to = getelementptr i32, ptr %slot, i64 %next
; CHECK-NEXT:    store i32 7, ptr %to
; CHECK-NEXT:    %more = icmp ult i64 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
entry:
  %slot = alloca [16 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %slot, i64 %i
  %v = load i32, ptr %from
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %slot, i64 %next
  store i32 7, ptr %to
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}
