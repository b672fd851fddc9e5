; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=memcpyopt,dse %s | FileCheck %s
; Copies that go, and those that must stay.
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @unknown(ptr)
declare void @make(ptr captures(none)) memory(argmem: write) nosync
declare void @change(ptr captures(none))
declare void @read(ptr noalias readonly captures(none))

define void @chain(ptr %to, ptr %from) {
; CHECK-LABEL: define void @chain(ptr %to, ptr %from) {
; CHECK-NEXT:    call void @llvm.memmove.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 32, i1 false)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %t, i64 32, i1 false)
  ret void
}

define void @in_place(ptr noalias writable dead_on_unwind sret([32 x i8]) align 8 %result) {
; CHECK-LABEL: define void @in_place(ptr noalias writable dead_on_unwind sret([32 x i8]) align 8 %result) {
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 8 %result, i8 undef, i64 32, i1 false)
; CHECK-NEXT:    call void @make(ptr %result)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8], align 8
  call void @make(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %result, ptr %t, i64 32, i1 false)
  ret void
}

define void @seen_on_unwinding(ptr noalias dereferenceable(32) %result) {
; CHECK-LABEL: define void @seen_on_unwinding(ptr noalias dereferenceable(32) %result) {
; CHECK-NEXT:    %t = alloca [32 x i8]
; CHECK-NEXT:    call void @make(ptr %t)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %t, i64 32, i1 false)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8]
  call void @make(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %t, i64 32, i1 false)
  ret void
}

define void @keeps_alignment() {
; CHECK-LABEL: define void @keeps_alignment() {
; CHECK-NEXT:    %u = alloca [64 x i8], align 32
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %u)
; CHECK-NEXT:    %1 = getelementptr i8, ptr %u, i64 32
; CHECK-NEXT:    call void @make(ptr %1)
; CHECK-NEXT:    %half = getelementptr i8, ptr %u, i64 32
; CHECK-NEXT:    call void @unknown(ptr %u)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8], align 32
  %u = alloca [64 x i8], align 1
  call void @make(ptr %t)
  call void @llvm.lifetime.start.p0(ptr %u)
  %half = getelementptr i8, ptr %u, i64 32
  call void @llvm.memcpy.p0.p0.i64(ptr %half, ptr %t, i64 32, i1 false)
  call void @unknown(ptr %u)
  ret void
}

define void @moved(i1 %c) {
; CHECK-LABEL: define void @moved(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %t = alloca [32 x i8]
; CHECK-NEXT:    call void @make(ptr %t)
; CHECK-NEXT:    br i1 %c, label %move, label %keep
; CHECK-EMPTY:
; CHECK-NEXT:  move:
; CHECK-NEXT:    call void @change(ptr %t)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  keep:
; CHECK-NEXT:    call void @read(ptr %t)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %t = alloca [32 x i8]
  %u = alloca [32 x i8]
  call void @make(ptr %t)
  br i1 %c, label %move, label %keep
move:
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 32, i1 false)
  call void @change(ptr %u)
  ret void
keep:
  call void @read(ptr %t)
  ret void
}

define void @both_are_needed() {
; CHECK-LABEL: define void @both_are_needed() {
; CHECK-NEXT:    %t = alloca [32 x i8]
; CHECK-NEXT:    %u = alloca [32 x i8]
; CHECK-NEXT:    call void @make(ptr %t)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 32, i1 false)
; CHECK-NEXT:    call void @change(ptr %u)
; CHECK-NEXT:    call void @read(ptr %t)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8]
  %u = alloca [32 x i8]
  call void @make(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 32, i1 false)
  call void @change(ptr %u)
  call void @read(ptr %t)
  ret void
}

define void @argument(ptr noalias %own, ptr %shared) {
; CHECK-LABEL: define void @argument(ptr noalias %own, ptr %shared) {
; CHECK-NEXT:    %u = alloca [32 x i8]
; CHECK-NEXT:    call void @read(ptr %own)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %shared, i64 32, i1 false)
; CHECK-NEXT:    call void @read(ptr %u)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [32 x i8]
  %u = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %own, i64 32, i1 false)
  call void @read(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %shared, i64 32, i1 false)
  call void @read(ptr %u)
  ret void
}

define void @moved_on_two_ways(i1 %c, ptr %from) {
; CHECK-LABEL: define void @moved_on_two_ways(i1 %c, ptr %from) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %t = alloca i64
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    call void @make(ptr %t)
; CHECK-NEXT:    br i1 %c, label %left, label %right
; CHECK-EMPTY:
; CHECK-NEXT:  left:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  right:
; CHECK-NEXT:    call void @change(ptr %t)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    call void @change(ptr %t)
; CHECK-NEXT:    store i64 0, ptr %t
; CHECK-NEXT:    br label %loop
; CHECK-NEXT:  }
entry:
  %t = alloca i64
  %u = alloca i64
  br label %loop
loop:
  call void @make(ptr %t)
  br i1 %c, label %left, label %right
left:
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 8, i1 false)
  br label %join
right:
  call void @change(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 8, i1 false)
  br label %join
join:
  call void @change(ptr %u)
  store i64 0, ptr %t
  br label %loop
}
