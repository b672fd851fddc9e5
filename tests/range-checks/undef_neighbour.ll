; The first check passes whatever the undef bits are, and the loop may end before the second.
; So the merged test, which could go either way, is frozen.
; RUN: gyre-opt -S -verify-each --validate -passes=irce %s | FileCheck %s

; CHECK: [[TEST:%[0-9]+]] = freeze i1
; CHECK-NEXT: br i1 [[TEST]], label %loop.checked,

declare void @fail() noreturn

define i64 @leaves_between(ptr noundef %a, i1 noundef %stops) {
entry:
  %slot = alloca i64
  br label %loop
loop:
  %any = load i64, ptr %slot
  %i = and i64 %any, 3
  %has.first = icmp ult i64 %i, 4
  br i1 %has.first, label %first, label %failed
first:
  br i1 %stops, label %done, label %more
more:
  %j = add i64 %i, 1
  %has.second = icmp ult i64 %j, 4
  br i1 %has.second, label %second, label %failed
second:
  store volatile i64 %j, ptr %a
  br label %loop
failed:
  call void @fail()
  unreachable
done:
  ret i64 0
}
