; Each case of a switch and each input of a phi counts towards the limit on a loop's size.
; RUN: awk '/; each$/ { for (n = 0; n < 600; n++) { line = $0; sub(/i32 0/, "i32 " n, line); print line }; next } 1' %s \
; RUN:   | gyre-opt -disable-output -passes=loop-vectorize -pass-remarks-missed=loop-vectorize 2>&1 | FileCheck %s

; CHECK: @cases, {{.*}} or 1000 instructions

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @cases(ptr %data, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr %data, i64 %i
  %key = load i32, ptr %at
  switch i32 %key, label %other [
    i32 0, label %latch ; each
  ]
other:
  br label %latch
latch:
  %class = phi i32
    [ 1, %loop ], ; each
    [ %key, %other ]
  store i32 %class, ptr %at
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
