; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S --validate -passes=sroa %s | FileCheck %s
; A fill with `undef`, as `memcpyopt` leaves, does not keep a slot in memory.
target triple = "x86_64-pc-linux-gnu"

define i64 @filled(ptr %o, i1 %c) {
; CHECK-LABEL: define i64 @filled(ptr %o, i1 %c) {
; CHECK-NEXT:  e:
; CHECK-NEXT:    br i1 %c, label %a, label %b
; CHECK-EMPTY:
; CHECK-NEXT:  a:
; CHECK-NEXT:    br label %b
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    store i64 5, ptr %o, align 1
; CHECK-NEXT:    %0 = getelementptr inbounds i8, ptr %o, i64 8
; CHECK-NEXT:    store i64 undef, ptr %0, align 1
; CHECK-NEXT:    ret i64 5
; CHECK-NEXT:  }
e:
  %s = alloca [2 x i64]
  call void @llvm.memset.p0.i64(ptr align 8 %s, i8 undef, i64 16, i1 false)
  br i1 %c, label %a, label %b
a:
  store i64 5, ptr %s
  br label %b
b:
  call void @llvm.memcpy.p0.p0.i64(ptr %o, ptr %s, i64 16, i1 false)
  %v = load i64, ptr %s
  ret i64 %v
}
