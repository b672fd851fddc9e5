; `%plain` takes the value of `%promised`, which becomes a phi itself. No load behind that may be poison.
; RUN: gyre-opt -S -verify-each -passes=gvn %s | FileCheck %s

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

declare void @use(...)
declare void @clobber()

; CHECK-LABEL: define i32 @new_load(
; CHECK: %promised.pre = load i32, ptr %p
; CHECK-NOT: !range
; CHECK-NOT: load
; CHECK: ret i32
define i32 @new_load(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %d, label %upper, label %aside
upper:
  br i1 %c, label %stores, label %reads
stores:
  store i32 1, ptr %p
  br label %middle
reads:
  call void @clobber()
  br label %middle
middle:
  %promised = load i32, ptr %p, !range !0
  call void (...) @use(i32 %promised) memory(none) nounwind
  br label %lower
aside:
  store i32 1, ptr %p
  br label %lower
lower:
  %plain = load i32, ptr %p
  ret i32 %plain
}

; CHECK-LABEL: define ptr @old_load(
; CHECK: %first = load ptr, ptr %p
; CHECK-NOT: !nonnull
; CHECK-NOT: load
; CHECK: ret ptr
define ptr @old_load(ptr %p, i1 %c, i1 %d) {
entry:
  br i1 %d, label %upper, label %aside
upper:
  br i1 %c, label %stores, label %reads
stores:
  store ptr %p, ptr %p
  br label %middle
reads:
  %first = load ptr, ptr %p, !nonnull !1
  call void (...) @use(ptr %first) memory(none) nounwind
  br label %middle
middle:
  %promised = load ptr, ptr %p, !nonnull !1
  call void (...) @use(ptr %promised) memory(none) nounwind
  br label %lower
aside:
  store ptr %p, ptr %p
  br label %lower
lower:
  %plain = load ptr, ptr %p
  ret ptr %plain
}

!0 = !{i32 0, i32 2}
!1 = !{}
