; With a limit of zero these loops end at once, even if their gap or their start is undef.
; The new test uses each of those several times, so they are frozen.
; RUN: gyre-opt -S -verify-each --validate -passes=indvars %s | FileCheck %s

; CHECK-LABEL: @gap(
; CHECK: freeze i32 %gap
define i32 @gap(i32 noundef %limit) {
entry:
  %slot = alloca i32
  %gap = load i32, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %slot
  %x = add i32 %i, 1
  %next = add i32 %x, %gap
  %fits = icmp uge i32 %next, %x
  %below = icmp ult i32 %next, %limit
  %more = and i1 %fits, %below
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

; CHECK-LABEL: @first(
; CHECK: freeze i32 %first
define i32 @first(i32 noundef %gap, i32 noundef %limit) {
entry:
  %slot = alloca i32
  %first = load i32, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  store volatile i32 1, ptr %slot
  %x = add i32 %i, 1
  %next = add i32 %x, %gap
  %fits = icmp uge i32 %next, %x
  %below = icmp ult i32 %next, %limit
  %more = and i1 %fits, %below
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
