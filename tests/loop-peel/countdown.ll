; A falling induction variable equals its start on the first iteration only.
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-peel)' %s | FileCheck %s

declare void @use(i32)

; CHECK: call void @use(i32 7)
; CHECK: loop:
; CHECK-NOT: select
; CHECK: call void @use(i32 9)
define void @from_the_top(i32 noundef %length) {
entry:
  %is_empty = icmp eq i32 %length, 0
  %last = add i32 %length, -1
  br i1 %is_empty, label %done, label %loop
loop:
  %i = phi i32 [ %last, %entry ], [ %next, %loop ]
  %is_later = icmp ne i32 %i, %last
  %mark = select i1 %is_later, i32 9, i32 7
  call void @use(i32 %mark)
  %next = add i32 %i, -1
  %more = icmp ne i32 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
