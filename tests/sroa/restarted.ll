; The start of a lifetime makes every part `undef`, for which an earlier value cannot stand: it may be poison.
; RUN: gyre-opt -S -verify-each -passes=sroa %s | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

declare i1 @use(i32)

; CHECK-LABEL: define i32 @value(
; CHECK-NEXT: ret i32 undef
define i32 @value(i32 %x) {
  %slot = alloca [2 x i32]
  %high = getelementptr i8, ptr %slot, i64 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %high
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %high
  ret i32 %fresh
}

; A part that stays in memory keeps the markers.
; CHECK-LABEL: define void @bytes(
; CHECK: loop:
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %slot.4)
; CHECK: call void @llvm.lifetime.end.p0(ptr %slot.4)
define void @bytes(ptr %from, ptr %to, i32 %x, i1 %c) {
entry:
  %slot = alloca [36 x i8]
  %rest = getelementptr i8, ptr %slot, i64 4
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot
  br i1 %c, label %set, label %join
set:
  call void @llvm.memcpy.p0.p0.i64(ptr %rest, ptr %from, i64 32, i1 false)
  br label %join
join:
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %rest, i64 32, i1 false)
  %tag = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %again = call i1 @use(i32 %tag)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
