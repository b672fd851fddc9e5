; A total in memory is touched before the inner loop only after a head start. Where %echo is
; %totals the test fails, and the loop itself gives the total its first value.
; RUN: gyre-opt -S -verify-each --validate -passes=loop-nest -pass-remarks-missed=. %s -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s --input-file %t

; CHECK-LABEL: define void @overlapping(
; CHECK-NOT: load float, ptr %total
; CHECK: br i1 {{%[^ ,]+}}, label %[[RESTORE:[^ ,]+]], label %outer.rest.resume
; CHECK-EMPTY:
; CHECK-NEXT: [[RESTORE]]:
; CHECK-NEXT: store float {{%[^ ,]+}}, ptr %total
; CHECK-NOT: load float, ptr %total
; CHECK: inner:

; The head start and the loop would each work out a %scale, and `arcp` lets them differ.
; REMARK: @inexact, {{.*}} might get a second result for %scale

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@weights = global [32 x [32 x float]] zeroinitializer

define void @overlapping(i1 noundef %is_same) {
entry:
  %totals = alloca [32 x float]
  %spare = alloca [32 x float]
  %echo = select i1 %is_same, ptr %totals, ptr %spare
  br label %outer
outer:
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %total = getelementptr float, ptr %totals, i64 %j
  %seen = getelementptr float, ptr %echo, i64 %j
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %cell = getelementptr [32 x float], ptr @weights, i64 %k, i64 %j
  %weight = load float, ptr %cell
  store float %weight, ptr %seen
  %sum = load float, ptr %total, !noundef !{}
  %sum.next = fadd float %sum, %weight
  store float %sum.next, ptr %total
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, %j
  br i1 %k.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 32
  br i1 %j.more, label %outer, label %done
done:
  ret void
}

define void @inexact(ptr noalias %totals, float %divisor) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %total = getelementptr float, ptr %totals, i64 %j
  %first = load float, ptr %total
  %scale = fdiv arcp float %first, %divisor
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 0.0, %outer ], [ %sum.next, %inner ]
  %cell = getelementptr [32 x float], ptr @weights, i64 %k, i64 %j
  %weight = load float, ptr %cell
  %term = fmul float %weight, %scale
  %sum.next = fadd float %sum, %term
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, %j
  br i1 %k.more, label %inner, label %latch
latch:
  store float %sum.next, ptr %total
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 32
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
