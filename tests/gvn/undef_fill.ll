; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S --validate -passes=gvn %s | FileCheck %s
; A fill with `undef` gives `undef` of any type.
target triple = "x86_64-pc-linux-gnu"

define ptr @filled(ptr %p) {
; CHECK-LABEL: define ptr @filled(ptr %p) {
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 16, i1 false)
; CHECK-NEXT:    ret ptr undef
; CHECK-NEXT:  }
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 16, i1 false)
  %v = load ptr, ptr %p
  ret ptr %v
}
