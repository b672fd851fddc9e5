; A filled vector is a splat, however long. A huge integer stays in memory.
; RUN: gyre-opt -S -verify-each -passes=sroa %s | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

; CHECK-LABEL: @integers(
; CHECK-NEXT: ret <4096 x i16> splat (i16 16448)
define <4096 x i16> @integers() {
  %slot = alloca <4096 x i16>
  call void @llvm.memset.p0.i64(ptr %slot, i8 64, i64 8192, i1 false)
  %value = load <4096 x i16>, ptr %slot
  ret <4096 x i16> %value
}

; CHECK-LABEL: @floats(
; CHECK-NEXT: ret <2 x half> splat (half 0xH4040)
define <2 x half> @floats() {
  %slot = alloca <2 x half>
  call void @llvm.memset.p0.i64(ptr %slot, i8 64, i64 4, i1 false)
  %value = load <2 x half>, ptr %slot
  ret <2 x half> %value
}

; CHECK-LABEL: @huge(
; CHECK: call void @llvm.memset
define i2048 @huge() {
  %slot = alloca i2048
  call void @llvm.memset.p0.i64(ptr %slot, i8 64, i64 256, i1 false)
  %value = load i2048, ptr %slot
  ret i2048 %value
}
