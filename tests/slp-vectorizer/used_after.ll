; What follows the loop uses an accumulator and one of its terms in one instruction. That term stays.
; RUN: gyre-opt -S -verify-each --validate -passes=slp-vectorizer %s | FileCheck %s

; CHECK: phi <2 x double>
; CHECK: %a0 = load double
; CHECK: %less = fsub double %{{[0-9]+}}, %a0

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define double @term_used_after(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %even = phi double [ 0.0, %entry ], [ %even.next, %loop ]
  %odd = phi double [ 0.0, %entry ], [ %odd.next, %loop ]
  %a0.at = getelementptr double, ptr %a, i64 %i
  %a1.at = getelementptr i8, ptr %a0.at, i64 8
  %b0.at = getelementptr double, ptr %b, i64 %i
  %b1.at = getelementptr i8, ptr %b0.at, i64 8
  %a0 = load double, ptr %a0.at
  %a1 = load double, ptr %a1.at
  %b0 = load double, ptr %b0.at
  %b1 = load double, ptr %b1.at
  %term0 = fmul double %a0, %b0
  %term1 = fmul double %a1, %b1
  %even.next = fadd double %even, %term0
  %odd.next = fadd double %odd, %term1
  %i.next = add i64 %i, 2
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %less = fsub double %even.next, %a0
  %result = fmul double %less, %odd.next
  ret double %result
}
