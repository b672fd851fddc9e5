; RUN: gyre-opt -verify-each -passes=dce -S %s | FileCheck %s

; The two counters are used only round the loop. One of them reaches the result.
; CHECK-LABEL: define i32 @counters(
; CHECK:      loop:
; CHECK-NEXT:   %kept = phi i32
; CHECK-NEXT:   %step = shl i32 %x, 1
; CHECK-NEXT:   %kept.next = add i32 %kept, %step
; CHECK-NEXT:   br i1 %again
define i32 @counters(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %kept = phi i32 [ 0, %entry ], [ %kept.next, %loop ]
  %idle = phi i32 [ 0, %entry ], [ %idle.next, %loop ]
  %step = shl i32 %x, 1
  %kept.next = add i32 %kept, %step
  %idle.next = add i32 %idle, %step
  br i1 %again, label %loop, label %done
done:
  ret i32 %kept
}

; Its newest user is dead, and an older one is not.
; CHECK-LABEL: define void @older_user(
; CHECK-NEXT:   %value = add i32 %x, 1
; CHECK-NEXT:   store i32 %value, ptr %p
; CHECK-NEXT:   ret void
define void @older_user(i32 %x, ptr %p) {
  %value = add i32 %x, 1
  store i32 %value, ptr %p
  %unused = mul i32 %value, %value
  ret void
}
