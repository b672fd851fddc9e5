; A pragma is followed, or gets a remark.
; RUN: gyre-opt -disable-output -verify-each -passes=loop-vectorize -pass-remarks=loop -pass-remarks-missed=loop %s 2>&1 \
; RUN:   | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK: @asked, loop %loop: vectorized with 2 lanes, interleaved 8 times
define void @asked(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK: @disabled, loop %loop: the loop's metadata turns vectorization off
define void @disabled(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; CHECK: @too_wide, loop %loop: vectorized with 4 lanes{{$}}
; CHECK: @too_wide, loop %loop: a dependence or the trip count leaves room for 4 lanes
define void @too_wide(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %j = add i64 %i, 5
  %later.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %x, ptr %later.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; CHECK: @predicated, loop %loop: vectorized with 4 lanes
; CHECK: @predicated, loop %loop: the request for llvm.loop.vectorize.predicate.enable is not followed
define void @predicated(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

; `omp simd` promises what would else be tested.
; CHECK: @parallel, loop %loop: vectorized with 8 lanes{{$}}
define void @parallel(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at, !llvm.access.group !11
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at, !llvm.access.group !11
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

!0 = distinct !{!0, !5, !6}
!1 = distinct !{!1, !7}
!2 = distinct !{!2, !8}
!3 = distinct !{!3, !9}
!4 = distinct !{!4, !8, !10}
!5 = !{!"llvm.loop.vectorize.width", i32 2}
!6 = !{!"llvm.loop.interleave.count", i32 8}
!7 = !{!"llvm.loop.vectorize.enable", i1 false}
!8 = !{!"llvm.loop.vectorize.width", i32 8}
!9 = !{!"llvm.loop.vectorize.predicate.enable", i1 true}
!10 = !{!"llvm.loop.parallel_accesses", !11}
!11 = distinct !{}
