; Each kind of seed, and what keeps one scalar.
; RUN: gyre-opt -S -verify-each -passes=slp-vectorizer %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-check --runs 32 %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

declare void @stop() memory(none)

; Adjacent stores.
; CHECK-LABEL: @stores(
; CHECK: load <2 x double>
; CHECK: fmul <2 x double>
; CHECK: store <2 x double>
; CHECK-NOT: store
define void @stores(ptr noalias %a, ptr %b, double %k) {
  %b.0 = getelementptr inbounds double, ptr %b, i64 0
  %x.0 = load double, ptr %b.0
  %y.0 = fmul double %x.0, %k
  %a.0 = getelementptr inbounds double, ptr %a, i64 0
  store double %y.0, ptr %a.0
  %b.1 = getelementptr inbounds double, ptr %b, i64 1
  %x.1 = load double, ptr %b.1
  %y.1 = fmul double %x.1, %k
  %a.1 = getelementptr inbounds double, ptr %a, i64 1
  store double %y.1, ptr %a.1
  ret void
}

; The first store may change what the second load reads.
; CHECK-LABEL: @may_overlap(
; CHECK-NOT: <2 x
; CHECK: ret void
define void @may_overlap(ptr %a, ptr %b, double %k) {
  %b.0 = getelementptr inbounds double, ptr %b, i64 0
  %x.0 = load double, ptr %b.0
  %y.0 = fmul double %x.0, %k
  %a.0 = getelementptr inbounds double, ptr %a, i64 0
  store double %y.0, ptr %a.0
  %b.1 = getelementptr inbounds double, ptr %b, i64 1
  %x.1 = load double, ptr %b.1
  %y.1 = fmul double %x.1, %k
  %a.1 = getelementptr inbounds double, ptr %a, i64 1
  store double %y.1, ptr %a.1
  ret void
}

; The first store must be done even if the call does not return.
; CHECK-LABEL: @interrupted(
; CHECK-NOT: <2 x
; CHECK: ret void
define void @interrupted(ptr noalias %a, ptr %b, double %k) {
  %b.0 = getelementptr inbounds double, ptr %b, i64 0
  %x.0 = load double, ptr %b.0
  %y.0 = fmul double %x.0, %k
  %a.0 = getelementptr inbounds double, ptr %a, i64 0
  store double %y.0, ptr %a.0
  call void @stop()
  %b.1 = getelementptr inbounds double, ptr %b, i64 1
  %x.1 = load double, ptr %b.1
  %y.1 = fmul double %x.1, %k
  %a.1 = getelementptr inbounds double, ptr %a, i64 1
  store double %y.1, ptr %a.1
  call void @stop()
  ret void
}

; The terms of a sum.
; CHECK-LABEL: @sum(
; CHECK: load <4 x i32>
; CHECK: load <4 x i32>
; CHECK: @llvm.vector.reduce.add.v4i32(
define i32 @sum(ptr %b) {
  %b.0 = getelementptr inbounds i32, ptr %b, i64 0
  %x.0 = load i32, ptr %b.0
  %b.1 = getelementptr inbounds i32, ptr %b, i64 1
  %x.1 = load i32, ptr %b.1
  %b.2 = getelementptr inbounds i32, ptr %b, i64 2
  %x.2 = load i32, ptr %b.2
  %b.3 = getelementptr inbounds i32, ptr %b, i64 3
  %x.3 = load i32, ptr %b.3
  %b.4 = getelementptr inbounds i32, ptr %b, i64 4
  %x.4 = load i32, ptr %b.4
  %b.5 = getelementptr inbounds i32, ptr %b, i64 5
  %x.5 = load i32, ptr %b.5
  %b.6 = getelementptr inbounds i32, ptr %b, i64 6
  %x.6 = load i32, ptr %b.6
  %b.7 = getelementptr inbounds i32, ptr %b, i64 7
  %x.7 = load i32, ptr %b.7
  %s.1 = add nsw i32 %x.0, %x.1
  %s.2 = add nsw i32 %s.1, %x.2
  %s.3 = add nsw i32 %s.2, %x.3
  %s.4 = add nsw i32 %s.3, %x.4
  %s.5 = add nsw i32 %s.4, %x.5
  %s.6 = add nsw i32 %s.5, %x.6
  %s.7 = add nsw i32 %s.6, %x.7
  ret i32 %s.7
}

; Floats keep their order without `reassoc`.
; CHECK-LABEL: @strict_sum(
; CHECK-NOT: x float>
; CHECK: ret float
define float @strict_sum(ptr %b) {
  %b.0 = getelementptr inbounds float, ptr %b, i64 0
  %x.0 = load float, ptr %b.0
  %b.1 = getelementptr inbounds float, ptr %b, i64 1
  %x.1 = load float, ptr %b.1
  %b.2 = getelementptr inbounds float, ptr %b, i64 2
  %x.2 = load float, ptr %b.2
  %b.3 = getelementptr inbounds float, ptr %b, i64 3
  %x.3 = load float, ptr %b.3
  %b.4 = getelementptr inbounds float, ptr %b, i64 4
  %x.4 = load float, ptr %b.4
  %b.5 = getelementptr inbounds float, ptr %b, i64 5
  %x.5 = load float, ptr %b.5
  %b.6 = getelementptr inbounds float, ptr %b, i64 6
  %x.6 = load float, ptr %b.6
  %b.7 = getelementptr inbounds float, ptr %b, i64 7
  %x.7 = load float, ptr %b.7
  %s.1 = fadd float %x.0, %x.1
  %s.2 = fadd float %s.1, %x.2
  %s.3 = fadd float %s.2, %x.3
  %s.4 = fadd float %s.3, %x.4
  %s.5 = fadd float %s.4, %x.5
  %s.6 = fadd float %s.5, %x.6
  %s.7 = fadd float %s.6, %x.7
  ret float %s.7
}

; Each accumulator gets a lane, and keeps its order.
; CHECK-LABEL: @accumulators(
; CHECK: phi <2 x double>
; CHECK: fadd <2 x double>
; CHECK: extractelement
define double @accumulators(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s0 = phi double [ 0.0, %entry ], [ %s0.next, %loop ]
  %s1 = phi double [ 1.0, %entry ], [ %s1.next, %loop ]
  %b = getelementptr inbounds [2 x double], ptr %a, i64 %i
  %b.0 = getelementptr inbounds double, ptr %b, i64 0
  %x.0 = load double, ptr %b.0
  %s0.next = fadd double %s0, %x.0
  %b.1 = getelementptr inbounds double, ptr %b, i64 1
  %x.1 = load double, ptr %b.1
  %s1.next = fadd double %s1, %x.1
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %r = fsub double %s0.next, %s1.next
  ret double %r
}
