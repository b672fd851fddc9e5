; A loop that asks for a transform which comes before unrolling is left for that transform.
; RUN: gyre-opt -verify-each -passes=loop-unroll -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s
; RUN: gyre-opt -passes='loop(loop-peel)' -unroll-peel-count=1 -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=PEEL

; PEEL: @vectorize_then_unroll, loop %loop: the loop's metadata asks for vectorization first

; CHECK: @vectorize_then_unroll, loop %loop: the loop's metadata asks for vectorization first
define void @vectorize_then_unroll(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK: @width, loop %loop: the loop's metadata asks for vectorization first
define void @width(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; CHECK: @distribute, loop %loop: the loop's metadata asks for distribution first
define void @distribute(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; CHECK: @jam, loop %loop: the loop's metadata asks for unroll-and-jam first
define void @jam(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

; CHECK: @vectorized, loop %loop: unrolled all 8
define void @vectorized(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

; CHECK: @not_to_vectorize, loop %loop: unrolled all 8
define void @not_to_vectorize(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !5
done:
  ret void
}

; CHECK: @own_pragma, loop %loop: unrolled by a factor of 2
define void @own_pragma(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

!0 = distinct !{!0, !10, !11}
!1 = distinct !{!1, !14}
!2 = distinct !{!2, !15}
!3 = distinct !{!3, !16}
!4 = distinct !{!4, !10, !12}
!5 = distinct !{!5, !14, !17}
!6 = distinct !{!6, !14, !13}
!10 = !{!"llvm.loop.vectorize.enable", i1 true}
!11 = !{!"llvm.loop.vectorize.followup_all", !12, !13}
!12 = !{!"llvm.loop.isvectorized"}
!13 = !{!"llvm.loop.unroll.count", i32 2}
!14 = !{!"llvm.loop.vectorize.width", i32 4}
!15 = !{!"llvm.loop.distribute.enable", i1 true}
!16 = !{!"llvm.loop.unroll_and_jam.count", i32 2}
!17 = !{!"llvm.loop.vectorize.enable", i1 false}
