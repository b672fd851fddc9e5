; The unrolled loop counts along with a counter that starts above zero, unless that could wrap.
; RUN: gyre-opt -verify-each --validate -passes=loop-unroll -unroll-runtime -unroll-count=2 %s | FileCheck %s

; CHECK-LABEL: @from_one(
; CHECK: %tally = phi i8 [ %tally.next.1, %loop.unr ], [ 1, %loop.unr.preheader ]
; CHECK: icmp ult i8 %tally.next.1,
define void @from_one(ptr %p, i8 noundef %n) {
entry:
  %any = icmp ugt i8 %n, 1
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add i8 %i, 1
  %again = icmp ne i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; With a limit of 0 or 1, the counter wraps.
; CHECK-LABEL: @may_wrap(
; CHECK-NOT: %tally
; CHECK: icmp ne i8 %left.next.1, 0
define void @may_wrap(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add i8 %i, 1
  %again = icmp ne i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
