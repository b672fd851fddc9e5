; --validate tests each change, counts those that it could not test, and leaves the output alone.
; RUN: gyre-opt -passes='mem2reg,loop(loop-rotate)' --validate -stats %s -o %t.checked 2>&1 | FileCheck %s
; RUN: gyre-opt -passes='mem2reg,loop(loop-rotate)' %s -o %t.plain
; RUN: cmp %t.checked %t.plain
; RUN: gyre-check %s %t.plain | FileCheck %s --check-prefix=WHOLE

; CHECK: 2 validate - Changes checked
; CHECK: 1 validate - Changes not checked
; WHOLE: checked 1 of 2 changed functions: 0 with a difference

declare void @visit(i32)

define void @walk(i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @visit(i32 %i)
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %slot
  br label %head
done:
  ret void
}

define void @never() {
  %slot = alloca i32
  store i32 0, ptr %slot
  unreachable
}
