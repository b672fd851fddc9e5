; Results carry their follow-ups or a mark that a second run respects, and weights that add up.
; RUN: gyre-opt -passes=loop-unroll -unroll-runtime -unroll-count=4 %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-opt -passes=loop-unroll -unroll-runtime -unroll-count=4 -pass-remarks=. -disable-output %t.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AGAIN --allow-empty

; AGAIN-NOT: @weighted

; CHECK-LABEL: @weighted
; CHECK: br i1 {{.*}}, !prof ![[ENTERS:[0-9]+]]
; CHECK: br i1 %more{{.*}}, !prof ![[MAIN:[0-9]+]], !llvm.loop ![[MARKED:[0-9]+]]
; CHECK: br i1 {{.*}}, !prof ![[CONTINUES:[0-9]+]]
; CHECK: br i1 %more{{.*}}, !prof ![[REST:[0-9]+]]
; CHECK-LABEL: @followed
; CHECK: br i1 %more{{.*}}, !llvm.loop ![[UNROLLED:[0-9]+]]
; CHECK: br i1 %more{{.*}}, !llvm.loop ![[REMAINDER:[0-9]+]]
; CHECK-DAG: ![[ENTERS]] = !{!"branch_weights", i32 99, i32 3}
; CHECK-DAG: ![[MAIN]] = !{!"branch_weights", i32 96, i32 4}
; CHECK-DAG: ![[CONTINUES]] = !{!"branch_weights", i32 3, i32 1}
; CHECK-DAG: ![[REST]] = !{!"branch_weights", i32 2, i32 2}
; CHECK-DAG: ![[MARKED]] = distinct !{![[MARKED]], !2, !{{[0-9]+}}}
; CHECK-DAG: ![[UNROLLED]] = distinct !{![[UNROLLED]], !7, !8}
; CHECK-DAG: ![[REMAINDER]] = distinct !{![[REMAINDER]], !7, !9}

define void @weighted(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !0, !llvm.loop !1
done:
  ret void
}

define void @followed(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

!0 = !{!"branch_weights", i32 99, i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
!3 = distinct !{!3, !4, !5, !6}
!4 = !{!"llvm.loop.unroll.followup_all", !7}
!5 = !{!"llvm.loop.unroll.followup_unrolled", !8}
!6 = !{!"llvm.loop.unroll.followup_remainder", !9}
!7 = !{!"for both"}
!8 = !{!"for the unrolled loop"}
!9 = !{!"for the remainder"}
