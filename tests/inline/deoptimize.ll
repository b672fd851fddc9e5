; The caller's state goes before the callee's, and a deoptimizing exit leaves the caller too.
; RUN: gyre-opt -S -verify-each -passes=inline %s | FileCheck %s

declare i8 @llvm.experimental.deoptimize.i8(...)

define i8 @checked(i1 %fits) {
  br i1 %fits, label %fast, label %slow
fast:
  ret i8 1
slow:
  %r = call i8 (...) @llvm.experimental.deoptimize.i8() [ "deopt"(i32 2) ]
  ret i8 %r
}

; CHECK-LABEL: define i64 @caller(
; CHECK: slow:
; CHECK-NEXT: %1 = call i64 (...) @llvm.experimental.deoptimize.i64() [ "deopt"(i32 1, i32 2) ]
; CHECK-NEXT: ret i64 %1
; CHECK: declare i64 @llvm.experimental.deoptimize.i64(...)
define i64 @caller(i1 %fits) {
  %r = call i8 @checked(i1 %fits) [ "deopt"(i32 1) ]
  %wide = zext i8 %r to i64
  ret i64 %wide
}
