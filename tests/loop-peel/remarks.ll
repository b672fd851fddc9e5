; Each motive and each refusal has a remark, and the loop that is left says what was peeled.
; RUN: gyre-opt -passes=loop-peel -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-peel -unroll-allow-peeling=false -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=OFF
; RUN: gyre-opt -passes=loop-peel -unroll-peel-max-count=8 -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=MORE
; RUN: gyre-opt -passes=loop-peel -unroll-peel-count=4000000000 -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=ABSURD
; RUN: gyre-opt -passes=loop-peel %s | FileCheck %s --check-prefix=OUTPUT

; CHECK: remark{{.*}}@profiled,{{.*}}peeled 3 iterations, which by the profile is all that usually runs
; CHECK: remark{{.*}}@guessed,{{.*}}no phi, comparison or load would become simpler
; CHECK: remark{{.*}}@checked,{{.*}}peeled 1 iteration, to make an invariant load safe to hoist
; CHECK: remark{{.*}}@worn,{{.*}}7 iterations have been peeled already
; CHECK: remark{{.*}}@small,{{.*}}is optimized for size
; CHECK: remark{{.*}}@together,{{.*}}the loop has a convergent call
; OFF: @profiled,{{.*}}peeling is turned off
; MORE: @worn,{{.*}}peeled 1 iteration, after which a variable is fixed
; ABSURD: @profiled,{{.*}}4000000000 copies would take the function past the limit
; OUTPUT-DAG: !{!"llvm.loop.peeled.count", i32 3}
; OUTPUT-DAG: !{!"branch_weights", i32 10, i32 10}

declare void @meet() convergent
declare void @fail() noreturn

define void @profiled(ptr %p, i32 noundef %n) !prof !0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !1
done:
  ret void
}

define void @guessed(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !1
done:
  ret void
}

define void @checked(ptr %length, i32 %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %fits = icmp ult i32 %i, %limit
  br i1 %fits, label %latch, label %broken
latch:
  %n = load i32, ptr %length
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
broken:
  call void @fail()
  unreachable
done:
  ret void
}

define void @worn(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %n, %loop ]
  store volatile i32 %old, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

define void @small(ptr %p, i32 noundef %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %n, %loop ]
  store volatile i32 %old, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @together(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %n, %loop ]
  store volatile i32 %old, ptr %p
  call void @meet()
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 20, i32 10}
!2 = distinct !{!2, !{!"llvm.loop.peeled.count", i32 7}}
