; A loop with more calls than `max-calls` is left alone. Intrinsics do not count.
; RUN: gyre-opt -S -passes='loop(indvars<max-calls=1>)' -pass-remarks-missed=. %s 2>&1 | FileCheck %s --check-prefix=LEFT
; RUN: gyre-opt -S -passes='loop(indvars<max-calls=2>)' %s | FileCheck %s --check-prefix=DONE

; LEFT: the loop has more than 1 calls
; LEFT: call void @report(i1 %small)
; DONE: call void @report(i1 true)

declare void @report(i1)

define void @f() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %small = icmp ult i32 %i, 1000
  call void @report(i1 %small)
  call void @report(i1 false)
  call void @llvm.sideeffect()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
