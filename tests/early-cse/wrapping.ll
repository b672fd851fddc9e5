; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=early-cse %s | FileCheck %s

; The two offsets overlap modulo the width of an address.
target datalayout = "e-p:32:32"
define i32 @overlap(ptr %p) {
; CHECK-LABEL: define i32 @overlap(ptr %p) {
; CHECK-NEXT:    %a = getelementptr i8, ptr %p, i32 2147483646
; CHECK-NEXT:    %b = getelementptr i8, ptr %p, i32 -2147483648
; CHECK-NEXT:    store i32 0, ptr %a, align 1
; CHECK-NEXT:    store i8 1, ptr %b
; CHECK-NEXT:    %v = load i32, ptr %a, align 1
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %a = getelementptr i8, ptr %p, i32 2147483646
  %b = getelementptr i8, ptr %p, i32 -2147483648
  store i32 0, ptr %a, align 1
  store i8 1, ptr %b
  %v = load i32, ptr %a, align 1
  ret i32 %v
}
