; A call may deallocate an `inalloca` argument, so it writes that even if the body does not.
; RUN: gyre-opt -verify-each -passes='cgscc(function-attrs)' %s | FileCheck %s

; CHECK: define void @ignores(ptr inalloca(i32) %p) #0
; CHECK: attributes #0 = { memory(argmem: readwrite)
define void @ignores(ptr inalloca(i32) %p) {
  ret void
}
