; A wrong optimizer's output. Each difference is shown with its inputs, and the exit status is 1.
; RUN: not gyre-check %S/Inputs/before.ll %s | FileCheck %s
; RUN: sh -c 'gyre-check %S/Inputs/before.ll %s; echo "status $?"' | FileCheck %s --check-prefix=STATUS

; CHECK:      @count: the result differs
; CHECK-NEXT:   inputs: %n = 0
; CHECK-NEXT:   before: returns 1
; CHECK-NEXT:   after:  returns 0
; CHECK-NEXT: @bump: memory differs
; CHECK-NEXT:   inputs: %step = object0
; CHECK-NEXT:   memory: [object0] =
; CHECK-NEXT:   before: the byte at @total is {{[0-9]+}} when it returns
; CHECK-NEXT:   after:  the byte at @total is {{[0-9]+}} when it returns
; CHECK-NEXT: @ranged: the result differs
; CHECK:        after:  returns poison
; CHECK:      @caller: there is new undefined behaviour
; CHECK-NEXT:   inputs: %x = 0
; CHECK-NEXT:   before: returns 0
; CHECK-NEXT:   after:  a division by zero{{.*}}, at `%one = udiv i8 %x, %x`
; CHECK:      checked 4 of 4 changed functions: 4 with a difference

; STATUS: status 1

@total = global i32 0

define i8 @count(i8 noundef %n) {
  ret i8 %n
}

define void @bump(ptr %step) {
  ret void
}

; Only the node behind the number has changed.
define i8 @ranged(ptr %p) {
  %x = load i8, ptr %p, !range !0
  ret i8 %x
}

define i8 @caller(i8 %x) {
  %one = udiv i8 %x, %x
  %y = shl i8 %x, %one
  ret i8 %y
}

!0 = !{i8 0, i8 2}
