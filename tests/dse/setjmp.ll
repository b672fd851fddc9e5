; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -verify-each -passes=dse %s | FileCheck %s
; The heap keeps what was written before a `longjmp`.
target triple = "x86_64-pc-linux-gnu"

declare noalias ptr @malloc(i64)
declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

define i32 @jump(ptr %b) {
; CHECK-LABEL: define i32 @jump(ptr %b) {
; CHECK-NEXT:    %p = call ptr @malloc(i64 4)
; CHECK-NEXT:    store i32 0, ptr %p
; CHECK-NEXT:    %r = call i32 @setjmp(ptr %b)
; CHECK-NEXT:    %c = icmp eq i32 %r, 0
; CHECK-NEXT:    br i1 %c, label %first, label %again
; CHECK-EMPTY:
; CHECK-NEXT:  first:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    call void @longjmp(ptr %b, i32 1)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  again:
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %p = call ptr @malloc(i64 4)
  store i32 0, ptr %p
  %r = call i32 @setjmp(ptr %b)
  %c = icmp eq i32 %r, 0
  br i1 %c, label %first, label %again
first:
  store i32 1, ptr %p
  call void @longjmp(ptr %b, i32 1)
  unreachable
again:
  %v = load i32, ptr %p
  ret i32 %v
}
