; A signed, inclusive `step_by` with a run-time step, as it is after inlining, is counted and loses its check.
; RUN: gyre-opt -O2 -verify-each --validate -pass-remarks='indvars|irce' -disable-output %s 2>&1 | FileCheck %s

; CHECK: overflow checks joined with exit tests: 1
; CHECK: checks decided before the loop: 1

declare void @fail(i8) noreturn

define void @inclusive(ptr noundef %a, i8 noundef %len, i8 noundef %first, i8 noundef %last, i8 noundef %k) {
entry:
  br label %loop
loop:
  %from = phi i8 [ %first, %entry ], [ %chosen, %body ]
  %spent = phi i1 [ false, %entry ], [ %was_last, %body ]
  %gap = phi i8 [ 0, %entry ], [ %k, %body ]
  br i1 %spent, label %done, label %second
second:
  %empty = icmp sgt i8 %from, %last
  br i1 %empty, label %done, label %step
step:
  %i = add i8 %from, %gap
  %wraps = icmp slt i8 %i, %from
  %beyond = icmp sgt i8 %i, %last
  %ends = or i1 %wraps, %beyond
  br i1 %ends, label %done, label %check
check:
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %body, label %failed
body:
  %at = getelementptr i8, ptr %a, i8 %i
  store i8 0, ptr %at
  %below = icmp slt i8 %i, %last
  %one = add i8 %i, 1
  %chosen = select i1 %below, i8 %one, i8 %i
  %was_last = select i1 %below, i1 %spent, i1 true
  br label %loop
done:
  ret void
failed:
  call void @fail(i8 %i)
  unreachable
}
