; One widenable condition serves every row. A row that has passed shows that it is true, so a later
; one may not fail early, and the fast path may not pass without it.
; RUN: gyre-opt -S -verify-each -passes='loop(loop-predication)' %s | FileCheck %s --check-prefix=KEPT
; RUN: gyre-opt -S -verify-each -passes=guard-widening %s | FileCheck %s --check-prefix=KEPT
; RUN: gyre-opt -S -verify-each -passes=irce %s | FileCheck %s

; KEPT: %passes = and i1 %fits, %may
; KEPT-NEXT: br i1 %passes,
; KEPT: call void (i1, ...) @llvm.experimental.guard(

; CHECK: [[MAY:%[^ ,]+]] = freeze i1 %may
; CHECK: outer:
; CHECK: and i1 {{%[^ ,]+}}, [[MAY]]
; CHECK: label %inner.fallback

declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.guard(i1, ...)
declare void @fail(i64) noreturn

define void @rows(ptr noundef %out, i64 noundef %len) {
entry:
  %may = call i1 @llvm.experimental.widenable.condition()
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %latch ]
  %end = mul i64 %row, %row
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %body ]
  %fits = icmp ult i64 %i, %len
  %passes = and i1 %fits, %may
  br i1 %passes, label %body, label %failed
body:
  store volatile i64 %i, ptr %out
  %mixed = xor i64 %i, %len
  %is_other = icmp ne i64 %mixed, 9
  call void (i1, ...) @llvm.experimental.guard(i1 %is_other) [ "deopt"() ]
  %i.next = add nuw i64 %i, 1
  %i.more = icmp ult i64 %i, %end
  br i1 %i.more, label %inner, label %latch
latch:
  %row.next = add nuw i64 %row, 1
  %row.more = icmp ult i64 %row.next, 4
  br i1 %row.more, label %outer, label %done
failed:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}
