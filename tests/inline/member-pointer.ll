; A call through a constant C++ member pointer becomes direct, and is then inlined.
; RUN: gyre-opt -O2 %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

define internal i32 @member(ptr %this) align 2 {
  ret i32 7
}

declare i32 @unaligned(ptr)

define internal i32 @apply(ptr %this, i64 %member) {
entry:
  %low = and i64 %member, 1
  %is.virtual = icmp ne i64 %low, 0
  br i1 %is.virtual, label %virtual, label %plain
virtual:
  %table = load ptr, ptr %this
  %slot = getelementptr i8, ptr %table, i64 %member
  %found = load ptr, ptr %slot
  br label %call
plain:
  %address = inttoptr i64 %member to ptr
  br label %call
call:
  %callee = phi ptr [ %found, %virtual ], [ %address, %plain ]
  %result = call i32 %callee(ptr %this)
  ret i32 %result
}

; CHECK-LABEL: @known(
; CHECK-NEXT: ret i32 7
define i32 @known(ptr %this) {
  %result = call i32 @apply(ptr %this, i64 ptrtoint (ptr @member to i64))
  ret i32 %result
}

; CHECK-LABEL: @unknown(
; CHECK: and i64 ptrtoint (ptr @unaligned to i64), 1
define i32 @unknown(ptr %this) {
  %result = call i32 @apply(ptr %this, i64 ptrtoint (ptr @unaligned to i64))
  ret i32 %result
}
