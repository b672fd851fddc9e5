; Each reason not to split a loop whose state changes once.
; RUN: gyre-opt -disable-output -passes='loop(loop-split<threshold=2>)' -pass-remarks-missed=. %s 2>&1 | FileCheck %s

; CHECK: the loop has a convergent call
; CHECK: the loop is optimized for size
; CHECK: the loop is what 3 splits have left
; CHECK: splitting would copy code of size {{[0-9]+}}, over the threshold of 2

declare void @work(i32)
declare void @barrier() convergent

define void @convergent(i1 %c, i1 %d, i32 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = phi i1 [ %c, %entry ], [ false, %latch ]
  call void @barrier()
  br i1 %first, label %then, label %latch
then:
  call void @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @small(i1 %c, i1 %d, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = phi i1 [ %c, %entry ], [ false, %latch ]
  br i1 %first, label %then, label %latch
then:
  call void @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @split_before(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = phi i1 [ %c, %entry ], [ false, %latch ]
  br i1 %first, label %then, label %latch
then:
  call void @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @large(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = phi i1 [ %c, %entry ], [ false, %latch ]
  br i1 %first, label %then, label %latch
then:
  call void @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"gyre.loop.split.count", i32 3}
