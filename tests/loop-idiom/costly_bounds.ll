; The pass's budget is fixed, so its refusal names no flag.
; RUN: gyre-opt -disable-output -passes=loop-idiom -pass-remarks-missed=loop-idiom %s 2>&1 | FileCheck %s

; CHECK: its bounds cannot be computed before it, since it would take more than 32 instructions

target triple = "x86_64-unknown-linux-gnu"

define void @clear(ptr %p, i64 %s0, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q0 = udiv i64 %s0, 7
  %s1 = add i64 %q0, %n
  %q1 = udiv i64 %s1, 7
  %s2 = add i64 %q1, %n
  %q2 = udiv i64 %s2, 7
  %s3 = add i64 %q2, %n
  %q3 = udiv i64 %s3, 7
  %s4 = add i64 %q3, %n
  %q4 = udiv i64 %s4, 7
  %s5 = add i64 %q4, %n
  %q5 = udiv i64 %s5, 7
  %s6 = add i64 %q5, %n
  %q6 = udiv i64 %s6, 7
  %s7 = add i64 %q6, %n
  %q7 = udiv i64 %s7, 7
  %s8 = add i64 %q7, %n
  %q8 = udiv i64 %s8, 7
  %s9 = add i64 %q8, %n
  %q9 = udiv i64 %s9, 7
  %s10 = add i64 %q9, %n
  %q10 = udiv i64 %s10, 7
  %s11 = add i64 %q10, %n
  %q11 = udiv i64 %s11, 7
  %s12 = add i64 %q11, %n
  %index = add i64 %s12, %i
  %at = getelementptr inbounds i8, ptr %p, i64 %index
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
