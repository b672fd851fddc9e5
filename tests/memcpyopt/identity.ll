; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -verify-each -passes=memcpyopt %s | FileCheck %s
; A slot stays if its address is compared, or if something is promised of the slot itself.
target triple = "x86_64-pc-linux-gnu"

define void @compared(ptr noalias %out) {
; CHECK-LABEL: define void @compared(ptr noalias %out) {
; CHECK-NEXT:    %t = alloca [2 x i8]
; CHECK-NEXT:    %same = icmp eq ptr %t, %out
; CHECK-NEXT:    %byte = zext i1 %same to i8
; CHECK-NEXT:    store i8 %byte, ptr %t
; CHECK-NEXT:    %p = getelementptr i8, ptr %t, i64 1
; CHECK-NEXT:    store i8 %byte, ptr %p
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 2, i1 false)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [2 x i8]
  %same = icmp eq ptr %t, %out
  %byte = zext i1 %same to i8
  store i8 %byte, ptr %t
  %p = getelementptr i8, ptr %t, i64 1
  store i8 %byte, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 2, i1 false)
  ret void
}

define void @frozen(ptr %out) {
; CHECK-LABEL: define void @frozen(ptr %out) {
; CHECK-NEXT:    %t = alloca [2 x i8]
; CHECK-NEXT:    store i8 1, ptr %t
; CHECK-NEXT:    %i = call ptr @llvm.invariant.start.p0(i64 2, ptr %t)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 2, i1 false)
; CHECK-NEXT:    store i8 2, ptr %out
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %t = alloca [2 x i8]
  store i8 1, ptr %t
  %i = call ptr @llvm.invariant.start.p0(i64 2, ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 2, i1 false)
  store i8 2, ptr %out
  ret void
}

declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none)) nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
