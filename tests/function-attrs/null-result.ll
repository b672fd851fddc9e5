; A result that may be null is `noalias` only where null says that an allocation failed.
; RUN: gyre-opt -verify-each -passes='cgscc(function-attrs)' %s | FileCheck %s
; RUN: gyre-opt -verify-each -O2 %s | FileCheck %s --check-prefix=O2

target datalayout = "e-p2:32:32-i64:64-n32:64"

declare noalias ptr @allocate()
declare noalias ptr addrspace(1) @allocate_far()

; CHECK: define noalias ptr @may_fail(
define ptr @may_fail(i1 %c) {
  %new = call ptr @allocate()
  %p = select i1 %c, ptr %new, ptr null
  ret ptr %p
}

; CHECK: define ptr addrspace(1) @new_or_first(
define ptr addrspace(1) @new_or_first(i1 %c) {
  %new = call ptr addrspace(1) @allocate_far()
  %p = select i1 %c, ptr addrspace(1) %new, ptr addrspace(1) null
  ret ptr addrspace(1) %p
}

; CHECK: define ptr addrspace(1) @first_far(
define ptr addrspace(1) @first_far() noinline {
  ret ptr addrspace(1) null
}

; CHECK: define ptr @first(
define ptr @first() noinline {
  ret ptr null
}

; O2-LABEL: @overwritten_far(
; O2: ret i32 {{2|%v}}
define i32 @overwritten_far() {
  %p = call ptr addrspace(1) @first_far()
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr addrspace(1) null
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

; O2-LABEL: @overwritten(
; O2: ret i32 {{2|%v}}
define i32 @overwritten() null_pointer_is_valid {
  %p = call ptr @first()
  store i32 1, ptr %p
  store i32 2, ptr null
  %v = load i32, ptr %p
  ret i32 %v
}
