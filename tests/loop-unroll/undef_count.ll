; A branch shows that its operands are not poison. One that may still be `undef` is frozen.
; RUN: gyre-opt -verify-each -passes=loop-unroll -unroll-runtime -unroll-count=4 %s | FileCheck %s

declare void @may_exit()

; CHECK-LABEL: @loaded
; CHECK: [[N:%[0-9]+]] = freeze i32 %n
; CHECK: and i32 [[N]], 3
define void @loaded(ptr %p, i32 noundef %given, i1 noundef %always) {
entry:
  %n = load i32, ptr %p
  %is_positive = icmp sgt i32 %n, 0
  %enters = or i1 %always, %is_positive
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @computed
; CHECK-NOT: freeze
; CHECK: and i32 %n, 3
define void @computed(ptr %p, i32 noundef %given, i1 noundef %always) {
entry:
  %n = sdiv exact i32 %given, 3
  %is_positive = icmp sgt i32 %n, 0
  %enters = or i1 %always, %is_positive
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
