; Each reason to leave an invariant test in its loop.
; RUN: gyre-opt -disable-output -passes='loop(simple-loop-unswitch<nontrivial>)' -pass-remarks-missed=. %s 2>&1 | FileCheck %s
; RUN: gyre-opt -disable-output -passes='loop(simple-loop-unswitch<nontrivial;threshold=1>)' -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SMALL

; CHECK: the loop has a convergent call
; CHECK: it has a call that must not be duplicated
; CHECK: only `nontrivial` allows, and not for size
; CHECK: the loop is the slow path of a run-time test
; CHECK: the loop has 9 invariant tests
; SMALL: a copy of the loop would cost {{[0-9]+}}, over the threshold of 1

declare void @work(i32)
declare void @barrier() convergent
declare void @once() noduplicate

define void @convergent(i1 %c, i1 %d, i32 %n) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @barrier()
  br i1 %c, label %then, label %latch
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

define void @unique(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @once()
  br i1 %c, label %then, label %latch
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
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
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

define void @slow(i1 %c, i1 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @work(i32 0)
  br i1 %c, label %then, label %latch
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

define i32 @many_tests(i32 %n, i1 %c1, i1 %c2, i1 %c3, i1 %c4, i1 %c5, i1 %c6, i1 %c7, i1 %c8, i1 %c9) {
entry:
  br label %loop
loop:
  %v0 = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v1 = select i1 %c1, i32 %v0, i32 1
  %v2 = select i1 %c2, i32 %v1, i32 2
  %v3 = select i1 %c3, i32 %v2, i32 3
  %v4 = select i1 %c4, i32 %v3, i32 4
  %v5 = select i1 %c5, i32 %v4, i32 5
  %v6 = select i1 %c6, i32 %v5, i32 6
  %v7 = select i1 %c7, i32 %v6, i32 7
  %v8 = select i1 %c8, i32 %v7, i32 8
  %v9 = select i1 %c9, i32 %v8, i32 9
  %next = add i32 %v9, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.disable_nonforced"}
