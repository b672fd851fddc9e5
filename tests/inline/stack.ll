; RUN: gyre-opt -S -verify-each -passes=inline %s | FileCheck %s

target datalayout = "e-i64:64-n32:64"
declare void @fill(ptr)

define void @scratch(ptr byval([4 x i64]) align 16 %copy) {
  %slot = alloca i32
  call void @fill(ptr %slot)
  tail call void @fill(ptr null)
  call void @fill(ptr %copy)
  ret void
}

; CHECK-LABEL: define void @in_a_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: %slot = alloca i32
; CHECK-NEXT: %0 = alloca [4 x i64], align 16
; CHECK: loop:
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %0)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 16 %0, ptr %p, i64 32, i1 false)
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NOT: tail
; CHECK: call void @fill(ptr %0)
; CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr %0)
; CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr %slot)
define void @in_a_loop(ptr %p) {
entry:
  br label %loop
loop:
  call void @scratch(ptr byval([4 x i64]) align 16 %p)
  br label %loop
}

define void @varying(i64 %n) {
  %slot = alloca i8, i64 %n
  call void @fill(ptr %slot)
  ret void
}

; CHECK-LABEL: define void @dynamic(
; CHECK-NEXT: call void @varying(i64 %n)
; CHECK-NEXT: %1 = call ptr @llvm.stacksave.p0()
; CHECK-NEXT: %slot = alloca i8, i64 %n
; CHECK-NEXT: call void @fill
; CHECK-NEXT: call void @llvm.stackrestore.p0(ptr %1)
define void @dynamic(i64 %n) {
  call void @varying(i64 %n)
  call void @varying(i64 %n) alwaysinline
  ret void
}

declare i32 @next(i32)

define i32 @forward(i32 %x) {
  %r = musttail call i32 @next(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: define i32 @still_a_tail_call(
; CHECK-NEXT: %1 = musttail call i32 @next(i32 %x)
; CHECK-NEXT: ret i32 %1
define i32 @still_a_tail_call(i32 %x) {
  %r = musttail call i32 @forward(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: define i32 @no_longer_a_tail_call(
; CHECK-NEXT: %1 = call i32 @next(i32 %x)
define i32 @no_longer_a_tail_call(i32 %x) {
  %r = call i32 @forward(i32 %x)
  %s = add i32 %r, 1
  ret i32 %s
}
