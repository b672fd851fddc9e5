; The address of an absolute symbol is a number, which may be zero.
; RUN: gyre-opt -verify-each -passes=instcombine %s | FileCheck %s

@number = external global i8, !absolute_symbol !0
@object = external global i8

; CHECK-LABEL: @of_number(
; CHECK: icmp eq ptr @number, null
define i1 @of_number() {
  %is_zero = icmp eq ptr @number, null
  ret i1 %is_zero
}

; CHECK-LABEL: @of_object(
; CHECK: ret i1 false
define i1 @of_object() {
  %is_zero = icmp eq ptr @object, null
  ret i1 %is_zero
}

!0 = !{i64 0, i64 256}
