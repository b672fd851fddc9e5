; What takes the place of a slot must be as well aligned, and not null.
; RUN: gyre-opt -S -verify-each -passes=memcpyopt %s | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

declare void @make(ptr captures(none)) memory(argmem: write) nosync
declare void @read(ptr captures(none)) memory(argmem: read) nosync
declare void @keep(ptr)

; If `@make` unwinds, the copy never promises its alignment.
; CHECK-LABEL: define void @unaligned_argument(
; CHECK: call void @make(ptr align 16 %slot)
define void @unaligned_argument(ptr noalias writable dead_on_unwind dereferenceable(16) %to) {
  %slot = alloca [16 x i8], align 16
  call void @make(ptr align 16 %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %slot, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @aligned_argument(
; CHECK: call void @make(ptr align 16 %to)
define void @aligned_argument(ptr noalias writable dead_on_unwind dereferenceable(16) align 16 %to) {
  %slot = alloca [16 x i8], align 16
  call void @make(ptr align 16 %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %slot, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: define void @unaligned_slot(
; CHECK: %to = alloca [32 x i8], align 16
; CHECK: call void @make(ptr align 16 %to)
define void @unaligned_slot() {
  %to = alloca [32 x i8], align 1
  %slot = alloca [16 x i8], align 16
  call void @make(ptr align 16 %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %slot, i64 16, i1 false)
  call void @keep(ptr %to)
  ret void
}

; CHECK-LABEL: define void @null_source(
; CHECK: call void @read(ptr nonnull %slot)
define void @null_source(ptr %from) null_pointer_is_valid {
  %slot = alloca [16 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 16, i1 false)
  call void @read(ptr nonnull %slot)
  ret void
}

; CHECK-LABEL: define void @null_target(
; CHECK: call void @make(ptr nonnull %slot)
define void @null_target(ptr noalias %to) null_pointer_is_valid {
  %slot = alloca [16 x i8], align 1
  call void @make(ptr nonnull %slot) nounwind willreturn
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 16, i1 false)
  ret void
}
