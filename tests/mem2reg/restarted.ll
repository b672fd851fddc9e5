; The start of a lifetime makes a slot `undef`, for which an earlier value cannot stand: it may be poison.
; RUN: gyre-opt -S -verify-each -passes=mem2reg %s | FileCheck %s

declare i1 @use(i32)

; CHECK-LABEL: define i32 @one_block(
; CHECK-NEXT: ret i32 undef
define i32 @one_block(i32 %x) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %fresh = load i32, ptr %slot
  ret i32 %fresh
}

; No value is carried round the loop.
; CHECK-LABEL: define void @each_iteration(
; CHECK-NOT: phi
; CHECK: join:
; CHECK-NEXT: phi i32 [ undef, %loop ], [ %x, %set ]
define void @each_iteration(i32 %x, i1 %c) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %value = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %again = call i1 @use(i32 %value)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
