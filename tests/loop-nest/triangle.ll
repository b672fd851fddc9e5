; A forward substitution gets a head start, unless its first terms are the newest results.
; RUN: gyre-opt -verify-each --validate -passes=loop-nest -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s

; CHECK: @oldest_first, {{.*}} run the common part of their inner loop at once
; CHECK: @newest_first, {{.*}} would overtake

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@m = global [64 x [64 x float]] zeroinitializer
@x = global [64 x float] zeroinitializer

define void @oldest_first() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %last = add i64 %j, -1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 1.0, %outer ], [ %sum.next, %inner ]
  %index = add i64 %k, 0
  %from = getelementptr float, ptr @x, i64 %index
  %known = load float, ptr %from
  %cell = getelementptr [64 x float], ptr @m, i64 %k, i64 %j
  %weight = load float, ptr %cell
  %term = fadd float %known, %weight
  %sum.next = fadd float %sum, %term
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, %j
  br i1 %k.more, label %inner, label %latch
latch:
  %to = getelementptr float, ptr @x, i64 %j
  store float %sum.next, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 40
  br i1 %j.more, label %outer, label %done
done:
  ret void
}

define void @newest_first() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %last = add i64 %j, -1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 1.0, %outer ], [ %sum.next, %inner ]
  %index = sub i64 %last, %k
  %from = getelementptr float, ptr @x, i64 %index
  %known = load float, ptr %from
  %cell = getelementptr [64 x float], ptr @m, i64 %k, i64 %j
  %weight = load float, ptr %cell
  %term = fadd float %known, %weight
  %sum.next = fadd float %sum, %term
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, %j
  br i1 %k.more, label %inner, label %latch
latch:
  %to = getelementptr float, ptr @x, i64 %j
  store float %sum.next, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 40
  br i1 %j.more, label %outer, label %done
done:
  ret void
}

; The last term is the total so far, as the iteration before stored it. That store must not be skipped.
; CHECK: @reads_own_total, {{.*}} would overtake
define void @reads_own_total() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %to = getelementptr float, ptr @x, i64 %j
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 1.0, %outer ], [ %sum.next, %inner ]
  %from = getelementptr float, ptr @x, i64 %k
  %known = load float, ptr %from
  %cell = getelementptr [64 x float], ptr @m, i64 %k, i64 %j
  %weight = load float, ptr %cell
  %term = fadd float %known, %weight
  %sum.next = fadd float %sum, %term
  store float %sum.next, ptr %to
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k, %j
  br i1 %k.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 40
  br i1 %j.more, label %outer, label %done
done:
  ret void
}

; The head start and the rest would each freeze a poison argument to a number of its own.
; CHECK: @frozen, {{.*}} its order stays: {{.*}} %scale
define void @frozen(float %any) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 1, %entry ], [ %j.next, %latch ]
  %to = getelementptr float, ptr @x, i64 %j
  %scale = freeze float %any
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 1.0, %outer ], [ %sum.next, %inner ]
  %cell = getelementptr [64 x float], ptr @m, i64 %k, i64 %j
  %weight = load float, ptr %cell
  %term = fadd float %scale, %weight
  %sum.next = fadd float %sum, %term
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, %j
  br i1 %k.more, label %inner, label %latch
latch:
  store float %sum.next, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 40
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
