; An exit value is computed again only if that must give what the loop computed.
; RUN: gyre-opt -verify-each -passes=indvars %s | FileCheck %s

; CHECK-LABEL: @exact
; CHECK: done:
; CHECK: fdiv double
define double @exact(i32 noundef %n, double %scale) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %real = sitofp i32 %i to double
  %part = fdiv double %real, %scale
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret double %part
}

; CHECK-LABEL: @approximate
; CHECK: done:
; CHECK-NEXT: phi double [ %part, %loop ]
define double @approximate(i32 noundef %n, double %scale) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %real = sitofp i32 %i to double
  %part = fdiv arcp double %real, %scale
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret double %part
}
