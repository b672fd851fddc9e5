; A consumer joins its producer, unless it reads what the producer has yet to write.
; RUN: gyre-opt -verify-each --validate -passes=loop-fusion -pass-remarks=. -pass-remarks-missed=. %s 2>&1 | FileCheck %s

; CHECK: @in_step, loop %second: fused with the loop before it
; CHECK: @ahead, loop %second: it is not fused with the loop before it: it would overtake
; CHECK: define void @in_step
; CHECK: store float 1.0
; CHECK-NOT: br
; CHECK: store float %

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [256 x [256 x float]] zeroinitializer
@b = global [256 x [256 x float]] zeroinitializer

define void @in_step() {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %to = getelementptr float, ptr @a, i64 %i
  store float 1.0, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 4000
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %here = getelementptr float, ptr @a, i64 %j
  %from = getelementptr float, ptr %here, i64 0
  %old = load float, ptr %from
  %new = fadd float %old, 2.0
  store float %new, ptr %here
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 4000
  br i1 %j.more, label %second, label %done
done:
  ret void
}

define void @ahead() {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %to = getelementptr float, ptr @a, i64 %i
  store float 1.0, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 4000
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ 0, %first ], [ %j.next, %second ]
  %here = getelementptr float, ptr @a, i64 %j
  %from = getelementptr float, ptr %here, i64 1
  %old = load float, ptr %from
  %new = fadd float %old, 2.0
  store float %new, ptr %here
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 4000
  br i1 %j.more, label %second, label %done
done:
  ret void
}
