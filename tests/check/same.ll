; A correct optimizer's output: a closed form, a dropped flag, renumbered metadata, an inlined
; callee, and an attribute that only the callers justify.
; RUN: gyre-check -v %S/Inputs/before.ll %s | FileCheck %s
; RUN: gyre-check -v -j1 %S/Inputs/before.ll - < %s | FileCheck %s
; RUN: gyre-check --function count,ranged %S/Inputs/before.ll %s | FileCheck %s --check-prefix=SOME
; RUN: gyre-check %S/Inputs/before.ll %s | FileCheck %s --check-prefix=BRIEF
; RUN: not gyre-check --local %S/Inputs/before.ll %s | FileCheck %s --check-prefix=LOCAL

; CHECK:      @count: no difference in 257 decisive runs of 257, which reached 3 of 3 blocks
; CHECK-NEXT: @bump: no difference
; CHECK-NEXT: @ranged: unchanged
; CHECK-NEXT: @double: not checked: it was removed
; CHECK-NEXT: @caller: no difference
; CHECK-NEXT: @is_null: no difference
; CHECK-NEXT: @never: not checked: the original is undefined on every input tried
; CHECK-NEXT: checked 4 of 5 changed functions: 0 with a difference (1 unchanged, 1 removed)

; BRIEF-NOT: @double
; BRIEF: 1 removed

; SOME: checked 1 of 1 changed functions: 0 with a difference (1 unchanged, 0 removed)

; LOCAL: @caller: the events differ
; LOCAL: @is_null: the result differs

@total = global i32 0

define i8 @count(i8 noundef %n) {
  %count = call i8 @llvm.umax.i8(i8 %n, i8 1)
  ret i8 %count
}

define void @bump(ptr %step) {
  %old = load i32, ptr @total
  %by = load i32, ptr %step
  %new = add i32 %old, %by
  store i32 %new, ptr @total
  ret void
}

define i8 @ranged(ptr %p) {
  %x = load i8, ptr %p, !range !7
  ret i8 %x
}

define i8 @caller(i8 %x) {
  %y = shl i8 %x, 1
  ret i8 %y
}

define internal i1 @is_null(ptr nonnull %p) {
  ret i1 false
}

define void @never() {
  ret void
}

!7 = !{i8 0, i8 9}
