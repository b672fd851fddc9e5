; The counter steps over an odd bound, and the loop ends only because a later store changes that.
; So a count from a bound in memory may limit the vector loop, but the scalar loop decides the exit.
; RUN: gyre-opt -verify-each --validate -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1 %s | FileCheck %s

; CHECK-LABEL: @fill(
; CHECK: store <4 x i64>
; CHECK-NOT: loop.done

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr %a, ptr %bound) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i64 40, ptr %to
  %i.next = add nuw nsw i64 %i, 2
  %n = load i64, ptr %bound
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i64 @main() {
  %a = alloca [32 x i64]
  %bound = getelementptr i64, ptr %a, i64 12
  %last = getelementptr i64, ptr %a, i64 19
  store i64 17, ptr %bound
  store i64 0, ptr %last
  call void @fill(ptr %a, ptr %bound)
  %written = load i64, ptr %last
  ret i64 %written
}
