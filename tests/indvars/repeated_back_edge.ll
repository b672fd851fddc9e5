; A `switch` can give one latch two back edges. A counter's new step goes on both.
; RUN: gyre-opt -S -passes=indvars %s | FileCheck %s

; CHECK-LABEL: @checked_stride
; CHECK: %i = phi i32 [ %start, %entry ], [ %i.next, %latch ], [ %i.next, %latch ]
; CHECK: %done = phi i32 [ 0, %entry ], [ %done.next, %latch ], [ %done.next, %latch ]
define void @checked_stride(i32 noundef %start, i32 %n, i32 %gap, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %latch ], [ %next, %latch ]
  store volatile i32 %i, ptr %p
  %x = add i32 %i, 1
  %next = add i32 %x, %gap
  %fits = icmp sge i32 %next, %x
  %below = icmp slt i32 %next, %n
  %more = and i1 %fits, %below
  br i1 %more, label %latch, label %exit
latch:
  %command = load volatile i32, ptr %p
  switch i32 %command, label %loop [
    i32 0, label %exit
    i32 1, label %loop
  ]
exit:
  ret void
}

; CHECK-LABEL: @chosen_step
; CHECK: %i = phi i32 [ 0, %entry ], [ %i.next, %latch ], [ %i.next, %latch ]
; CHECK: %i.next = add {{.*}}i32 %i, 1
define void @chosen_step(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ], [ %next, %latch ]
  store volatile i32 %i, ptr %p
  %more = icmp ult i32 %i, %n
  %stepped = add i32 %i, 1
  %next = select i1 %more, i32 %stepped, i32 %i
  br i1 %more, label %latch, label %exit
latch:
  %command = load volatile i32, ptr %p
  switch i32 %command, label %loop [
    i32 0, label %exit
    i32 1, label %loop
  ]
exit:
  ret void
}
