; A count that rests on the range of a step, or of the bound behind a flag, is computed only if
; that value needs no `freeze`. Otherwise each copy keeps its test.
; RUN: gyre-opt -verify-each --validate -passes=loop-unroll -unroll-runtime -unroll-count=2 -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

; CHECK: @flag_defined, loop %loop: unrolled by a factor of 2, with
define void @flag_defined(ptr %p, i8 noundef range(i8 0, 50) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = phi i1 [ true, %entry ], [ %more, %latch ]
  store volatile i8 %i, ptr %p
  br i1 %go, label %latch, label %done
latch:
  %more = icmp ne i8 %i, %n
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; CHECK: @flag_unknown, loop %loop: unrolled by a factor of 2, with
define void @flag_unknown(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = phi i1 [ true, %entry ], [ %more, %latch ]
  store volatile i8 %i, ptr %p
  br i1 %go, label %latch, label %done
latch:
  %more = icmp ne i8 %i, %n
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; CHECK: @flag_in_range, loop %loop: unrolled by a factor of 2{{$}}
define void @flag_in_range(ptr %p, i8 range(i8 0, 50) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = phi i1 [ true, %entry ], [ %more, %latch ]
  store volatile i8 %i, ptr %p
  br i1 %go, label %latch, label %done
latch:
  %more = icmp ne i8 %i, %n
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; CHECK: @step_defined, loop %loop: unrolled by a factor of 2, with
define void @step_defined(ptr %p, i8 noundef range(i8 0, 50) %n, i8 noundef range(i8 1, 5) %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add i8 %i, %step
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @step_in_range, loop %loop: unrolled by a factor of 2{{$}}
define void @step_in_range(ptr %p, i8 noundef range(i8 0, 50) %n, i8 range(i8 1, 5) %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add i8 %i, %step
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
