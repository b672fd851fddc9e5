; The way round the first loop leaves an earlier one, into which %gain must not move.
; RUN: gyre-opt -S -verify-each --validate -passes=loop-fusion %s | FileCheck %s

; CHECK: between:
; CHECK-NEXT: %gain = mul

target datalayout = "e-i64:64-n8:16:32:64"

@a = global [4096 x i32] zeroinitializer

define void @after_search(i32 noundef %wanted, i32 noundef %base) {
entry:
  br label %search
search:
  %s = phi i32 [ 0, %entry ], [ %s.next, %search.latch ]
  %found = icmp eq i32 %s, %wanted
  br i1 %found, label %between, label %search.latch
search.latch:
  %s.next = add i32 %s, 1
  %s.more = icmp ult i32 %s.next, 4
  br i1 %s.more, label %search, label %first
first:
  %i = phi i64 [ 0, %search.latch ], [ %i.next, %first ]
  %to = getelementptr i32, ptr @a, i64 %i
  store i32 1, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 2048
  br i1 %i.more, label %first, label %between
between:
  %gain = mul i32 %base, 3
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %here = getelementptr i32, ptr @a, i64 %j
  %old = load i32, ptr %here
  %new = add i32 %old, %gain
  store i32 %new, ptr %here
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 2048
  br i1 %j.more, label %second, label %done
done:
  ret void
}
