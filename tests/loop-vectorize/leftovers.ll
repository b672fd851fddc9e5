; The scalar loops around a loop of vectors in the source are neither vectorized nor unrolled.
; RUN: gyre-opt -passes=loop-vectorize -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,VECTOR
; RUN: gyre-opt -passes=loop-unroll -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,UNROLL

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-DAG: @by_bounds, loop %head: the loop seems to do only what a loop of vectors beside it leaves over
; CHECK-DAG: @by_bounds, loop %tail: the loop seems to do only
define void @by_bounds(ptr %a, i64 %first, i64 %last, i64 %n, i1 %c) {
entry:
  br label %head
head:
  %head.i = phi i64 [ 0, %entry ], [ %head.next, %head ]
  %head.p = getelementptr inbounds i32, ptr %a, i64 %head.i
  %head.old = load i32, ptr %head.p, align 4
  %head.new = add i32 %head.old, 1
  store i32 %head.new, ptr %head.p, align 4
  %head.next = add nsw i64 %head.i, 1
  %head.more = icmp slt i64 %head.next, %first
  br i1 %head.more, label %head, label %main
main:
  %main.i = phi i64 [ %first, %head ], [ %main.next, %main ]
  %main.p = getelementptr inbounds i32, ptr %a, i64 %main.i
  %main.old = load <4 x i32>, ptr %main.p, align 4
  %main.new = add <4 x i32> %main.old, splat (i32 1)
  store <4 x i32> %main.new, ptr %main.p, align 4
  %main.next = add nsw i64 %main.i, 4
  %main.more = icmp slt i64 %main.next, %last
  br i1 %main.more, label %main, label %tail
tail:
  %tail.i = phi i64 [ %last, %main ], [ %tail.next, %tail ]
  %tail.p = getelementptr inbounds i32, ptr %a, i64 %tail.i
  %tail.old = load i32, ptr %tail.p, align 4
  %tail.new = add i32 %tail.old, 1
  store i32 %tail.new, ptr %tail.p, align 4
  %tail.next = add nsw i64 %tail.i, 1
  %tail.more = icmp slt i64 %tail.next, %n
  br i1 %tail.more, label %tail, label %exit
exit:
  ret void
}

; CHECK-DAG: @by_counter, loop %tail: the loop seems to do only
define void @by_counter(ptr %a, i64 %first, i64 %last, i64 %n, i1 %c) {
entry:
  br i1 %c, label %main, label %join
main:
  %main.i = phi i64 [ 0, %entry ], [ %main.next, %main ]
  %main.p = getelementptr inbounds i32, ptr %a, i64 %main.i
  %main.old = load <4 x i32>, ptr %main.p, align 4
  %main.new = add <4 x i32> %main.old, splat (i32 1)
  store <4 x i32> %main.new, ptr %main.p, align 4
  %main.next = add nsw i64 %main.i, 4
  %main.more = icmp slt i64 %main.next, %last
  br i1 %main.more, label %main, label %join
join:
  %done = phi i64 [ 0, %entry ], [ %main.next, %main ]
  br label %tail
tail:
  %tail.i = phi i64 [ %done, %join ], [ %tail.next, %tail ]
  %tail.p = getelementptr inbounds i32, ptr %a, i64 %tail.i
  %tail.old = load i32, ptr %tail.p, align 4
  %tail.new = add i32 %tail.old, 1
  store i32 %tail.new, ptr %tail.p, align 4
  %tail.next = add nsw i64 %tail.i, 1
  %tail.more = icmp slt i64 %tail.next, %n
  br i1 %tail.more, label %tail, label %exit
exit:
  ret void
}

; VECTOR-DAG: @second_pass, loop %again: vectorized
; UNROLL-DAG: @second_pass, loop %again: unrolled by a factor
define void @second_pass(ptr %a, i64 %first, i64 %last, i64 %n, i1 %c) {
entry:
  br label %main
main:
  %main.i = phi i64 [ %first, %entry ], [ %main.next, %main ]
  %main.p = getelementptr inbounds i32, ptr %a, i64 %main.i
  %main.old = load <4 x i32>, ptr %main.p, align 4
  %main.new = add <4 x i32> %main.old, splat (i32 1)
  store <4 x i32> %main.new, ptr %main.p, align 4
  %main.next = add nsw i64 %main.i, 4
  %main.more = icmp slt i64 %main.next, %n
  br i1 %main.more, label %main, label %again
again:
  %again.i = phi i64 [ %first, %main ], [ %again.next, %again ]
  %again.p = getelementptr inbounds i32, ptr %a, i64 %again.i
  %again.old = load i32, ptr %again.p, align 4
  %again.new = add i32 %again.old, 1
  store i32 %again.new, ptr %again.p, align 4
  %again.next = add nsw i64 %again.i, 1
  %again.more = icmp slt i64 %again.next, %n
  br i1 %again.more, label %again, label %exit
exit:
  ret void
}

; VECTOR-DAG: @after_scalars, loop %tail: vectorized
; UNROLL-DAG: @after_scalars, loop %tail: unrolled by a factor
define void @after_scalars(ptr %a, i64 %first, i64 %last, i64 %n, i1 %c) {
entry:
  br label %main
main:
  %main.i = phi i64 [ %first, %entry ], [ %main.next, %main ]
  %main.p = getelementptr inbounds i32, ptr %a, i64 %main.i
  %main.old = load i32, ptr %main.p, align 4
  %main.new = add i32 %main.old, 1
  store i32 %main.new, ptr %main.p, align 4
  %main.next = add nsw i64 %main.i, 1
  %main.more = icmp slt i64 %main.next, %last
  br i1 %main.more, label %main, label %tail
tail:
  %tail.i = phi i64 [ %last, %main ], [ %tail.next, %tail ]
  %tail.p = getelementptr inbounds i32, ptr %a, i64 %tail.i
  %tail.old = load i32, ptr %tail.p, align 4
  %tail.new = add i32 %tail.old, 1
  store i32 %tail.new, ptr %tail.p, align 4
  %tail.next = add nsw i64 %tail.i, 1
  %tail.more = icmp slt i64 %tail.next, %n
  br i1 %tail.more, label %tail, label %exit
exit:
  ret void
}

; VECTOR-DAG: @asked, loop %tail: vectorized
; UNROLL-DAG: @asked, loop %tail: unrolled by a factor
define void @asked(ptr %a, i64 %first, i64 %last, i64 %n, i1 %c) {
entry:
  br label %main
main:
  %main.i = phi i64 [ %first, %entry ], [ %main.next, %main ]
  %main.p = getelementptr inbounds i32, ptr %a, i64 %main.i
  %main.old = load <4 x i32>, ptr %main.p, align 4
  %main.new = add <4 x i32> %main.old, splat (i32 1)
  store <4 x i32> %main.new, ptr %main.p, align 4
  %main.next = add nsw i64 %main.i, 4
  %main.more = icmp slt i64 %main.next, %last
  br i1 %main.more, label %main, label %tail
tail:
  %tail.i = phi i64 [ %last, %main ], [ %tail.next, %tail ]
  %tail.p = getelementptr inbounds i32, ptr %a, i64 %tail.i
  %tail.old = load i32, ptr %tail.p, align 4
  %tail.new = add i32 %tail.old, 1
  store i32 %tail.new, ptr %tail.p, align 4
  %tail.next = add nsw i64 %tail.i, 1
  %tail.more = icmp slt i64 %tail.next, %n
  br i1 %tail.more, label %tail, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.unroll.enable"}
