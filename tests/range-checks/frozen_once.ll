; One freeze serves every row. If %flag is poison, the rows on the fast path and those on the slow
; one must agree on it, so the test asks %ok itself.
; RUN: gyre-opt -S -verify-each --validate -passes=irce %s | FileCheck %s

; CHECK: outer:
; CHECK: and i1 %ok,
; CHECK: inner.fallback

declare void @fail() noreturn

define void @frozen_once(ptr noundef %out, i64 %a, i64 %b, i64 noundef %len) {
entry:
  %flag = icmp ult i64 %a, %b
  %ok = freeze i1 %flag
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %latch ]
  %end = mul i64 %row, %row
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %body ]
  br i1 %ok, label %second, label %failed
second:
  %fits = icmp ult i64 %i, %len
  br i1 %fits, label %body, label %failed
body:
  store volatile i64 %i, ptr %out
  %i.next = add nuw i64 %i, 1
  %i.more = icmp ult i64 %i, %end
  br i1 %i.more, label %inner, label %latch
latch:
  %row.next = add nuw i64 %row, 1
  %row.more = icmp ult i64 %row.next, 4
  br i1 %row.more, label %outer, label %done
failed:
  call void @fail()
  unreachable
done:
  ret void
}
