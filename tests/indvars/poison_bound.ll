; The first test of an inclusive range stays if the second compares with an equal bound that may be poison.
; RUN: gyre-opt -S -verify-each -passes='loop(indvars)' %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-check --runs 1000 %s %t.ll

; CHECK-LABEL: @flagged_bound(
; CHECK: br i1 %below, label %step
define i8 @flagged_bound(i8 noundef %first, i8 noundef %a, i8 noundef %b, i8 noundef %k) {
entry:
  %n = add i8 %a, %b
  %strict = add nsw i8 %a, %b
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %step ]
  %below = icmp slt i8 %i, %n
  br i1 %below, label %step, label %done
step:
  %x = add i8 %i, 1
  %next = add i8 %x, %k
  %fits = icmp sge i8 %next, %x
  %within = icmp sle i8 %next, %strict
  %more = and i1 %fits, %within
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}

; CHECK-LABEL: @same_bound(
; CHECK: br label %step
define i8 @same_bound(i8 noundef %first, i8 noundef %a, i8 noundef %b, i8 noundef %k) {
entry:
  %n = add i8 %a, %b
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %step ]
  %below = icmp slt i8 %i, %n
  br i1 %below, label %step, label %done
step:
  %x = add i8 %i, 1
  %next = add i8 %x, %k
  %fits = icmp sge i8 %next, %x
  %within = icmp sle i8 %next, %n
  %more = and i1 %fits, %within
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
