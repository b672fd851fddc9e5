; --explain leads with each loop's outcome, and every sentence of it is true.
; RUN: gyre-opt -O2 --explain -disable-output %s 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=loop-deletion
; RUN: gyre-opt -O2 --explain=all -filter-print-funcs=polled -disable-output %s 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=-unroll-runtime
; RUN: gyre-opt -passes='loop(loop-unroll-full)' --explain -filter-print-funcs=thrice -disable-output %s 2>&1 | FileCheck %s --check-prefix=TOP

target triple = "x86_64-unknown-linux-gnu"

declare i1 @more()
declare void @fail() noreturn

; CHECK:      @scan
; CHECK-NEXT:   loop %loop: trip count unknown: an exit depends on memory that is read in %loop
define ptr @scan(ptr %text, i8 %first) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %character = phi i8 [ %first, %entry ], [ %ahead, %loop ]
  %next = getelementptr i8, ptr %at, i64 1
  %ahead = load i8, ptr %next
  %goes.on = icmp ne i8 %character, 44
  br i1 %goes.on, label %loop, label %done
done:
  ret ptr %at
}

; CHECK:      @polled
; CHECK-NEXT:   loop %loop: trip count unknown: an exit depends on the result of @more in %loop
; CHECK-NEXT:     not vectorized; calls more
; ALL: - loop-deletion
define void @polled(ptr %a) nounwind {
entry:
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK:      @counts
; CHECK-NEXT:   loop %loop: {{.*}}
; CHECK-NEXT:     not vectorized; 1 check remains
; CHECK-NEXT:     in the way: a check tests a value that does not change by a fixed step in %loop
define void @counts(ptr noalias %table, i64 %len, ptr %keys, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %from = getelementptr i64, ptr %keys, i64 %i
  %key = load i64, ptr %from
  %ok = icmp ult i64 %key, %len
  br i1 %ok, label %latch, label %failed
latch:
  %to = getelementptr i8, ptr %table, i64 %key
  store i8 1, ptr %to
  %i.next = add nuw i64 %i, 1
  %again = icmp ult i64 %i.next, %n
  br i1 %again, label %loop, label %done
failed:
  call void @fail()
  unreachable
done:
  ret void
}

; TOP:      loop %head: runs 3 times
; TOP-NEXT:   unrolled all 3 iterations
define void @thrice(ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i32 %i, 3
  br i1 %again, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}
