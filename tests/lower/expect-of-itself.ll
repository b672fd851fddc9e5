; In unreachable code a hint may be its own operand.
; RUN: gyre-opt -verify-each -passes=lower-expect %s | FileCheck %s
; CHECK: ret i64 poison

target triple = "x86_64-unknown-linux-gnu"

define i64 @f(){ ret i64 0
d: %e = call i64 @llvm.expect.i64(i64 %e, i64 1)
ret i64 %e}
