; The best element so far stays in a register, which lets the search be vectorized.
; RUN: gyre-opt -O2 -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize -S %s -o %t.ll 2>&1 | FileCheck %s
; RUN: gyre-check --runs 32 %s %t.ll

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @index_of_least, loop %loop: vectorized
define i64 @index_of_least(ptr %a, i5 noundef %last) {
entry:
  %n = zext i5 %last to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i64 [ 0, %entry ], [ %chosen, %loop ]
  %place = getelementptr inbounds i16, ptr %a, i64 %i
  %x = load i16, ptr %place
  %at = getelementptr inbounds i16, ptr %a, i64 %k
  %best = load i16, ptr %at
  %is_less = icmp slt i16 %x, %best
  %chosen = select i1 %is_less, i64 %i, i64 %k
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %chosen
}

; A few values in a slot need no memory at all.
; RUN: FileCheck %s --check-prefix=FEW < %t.ll
; FEW-LABEL: define i32 @least_of_three
; FEW-NOT: alloca
; FEW: ret i32
define i32 @least_of_three(i32 noundef %a, i32 noundef %b, i32 noundef %c) {
entry:
  %list = alloca [3 x i32]
  %second = getelementptr inbounds i8, ptr %list, i64 4
  %third = getelementptr inbounds i8, ptr %list, i64 8
  store i32 %a, ptr %list
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  br label %loop
loop:
  %place = phi ptr [ %second, %entry ], [ %next, %loop ]
  %at = phi ptr [ %list, %entry ], [ %chosen, %loop ]
  %x = load i32, ptr %place
  %best = load i32, ptr %at
  %is_less = icmp slt i32 %x, %best
  %chosen = select i1 %is_less, ptr %place, ptr %at
  %next = getelementptr inbounds i8, ptr %place, i64 4
  %more = icmp ne ptr %place, %third
  br i1 %more, label %loop, label %done
done:
  %least = load i32, ptr %chosen
  ret i32 %least
}
