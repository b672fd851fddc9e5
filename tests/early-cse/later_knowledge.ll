; RUN: gyre-opt -verify-each -passes=early-cse -S %s | FileCheck %s

declare i32 @pure(i32) memory(none) nounwind willreturn

; The first load sees the indirect call as a write on the way round the loop.
; The call then turns out to be pure and goes, and the last load must still get past it.
; CHECK-LABEL: define i32 @call_turns_out_pure(
; CHECK:      loop:
; CHECK-NEXT:   br i1 %again
; CHECK:        ret i32 2
define i32 @call_turns_out_pure(ptr noalias %p, ptr noalias %q, i1 %again) {
entry:
  %slot = alloca ptr
  store ptr @pure, ptr %slot
  store i32 1, ptr %p
  store i32 2, ptr %q
  br label %loop
loop:
  %first = load i32, ptr %p
  %callee = load ptr, ptr %slot
  %unused = call i32 %callee(i32 %first)
  %last = load i32, ptr %q
  br i1 %again, label %loop, label %done
done:
  ret i32 %last
}

; The store's address looks foreign when the first load is carried past it, and is the slot later.
; CHECK-LABEL: define i32 @address_turns_out_local(
; CHECK:      body:
; CHECK-NEXT:   store i8 7, ptr %slot
; CHECK:      done:
; CHECK-NEXT:   %last = load i32, ptr %slot
; CHECK-NEXT:   ret i32 %last
define i32 @address_turns_out_local(ptr noalias %p, i32 %limit) {
entry:
  %slot = alloca i32
  store i32 1, ptr %p
  store i32 2, ptr %slot
  br label %loop
loop:
  %first = load i32, ptr %p
  %again = icmp ne i32 %first, %limit
  br label %body
body:
  %same = freeze ptr %slot
  store i8 7, ptr %same
  br i1 %again, label %loop, label %done
done:
  %last = load i32, ptr %slot
  ret i32 %last
}
