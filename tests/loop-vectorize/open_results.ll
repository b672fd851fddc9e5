; A field whose result is left open is computed once. It joins a record only if nothing else needs it.
; RUN: gyre-opt -S -verify-each -passes=loop-vectorize -force-vector-width=4 %s | FileCheck %s

; CHECK-LABEL: define void @shared_freeze(
; CHECK-NOT: freeze <8 x float>
; CHECK: freeze <4 x float>
; CHECK-NOT: freeze <8 x float>
; CHECK-LABEL: define void @shared_quotient(
; CHECK-NOT: fdiv arcp <8 x float>
; CHECK: fdiv arcp <4 x float>
; CHECK-NOT: fdiv arcp <8 x float>
; CHECK-LABEL: define void @own_quotient(
; CHECK-NOT: fdiv arcp <4 x float>
; CHECK: fdiv arcp <8 x float>
; CHECK-NOT: fdiv arcp <4 x float>

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @shared_freeze(ptr noalias %in, ptr noalias %out, ptr noalias %firsts) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %in.x = getelementptr [2 x float], ptr %in, i64 %i, i64 0
  %in.y = getelementptr [2 x float], ptr %in, i64 %i, i64 1
  %x = load float, ptr %in.x
  %y = load float, ptr %in.y
  %open.x = freeze float %x
  %open.y = freeze float %y
  %new.x = fadd float %open.x, 1.0
  %new.y = fadd float %open.y, 2.0
  %out.x = getelementptr [2 x float], ptr %out, i64 %i, i64 0
  %out.y = getelementptr [2 x float], ptr %out, i64 %i, i64 1
  store float %new.x, ptr %out.x
  store float %new.y, ptr %out.y
  %first = getelementptr float, ptr %firsts, i64 %i
  store float %new.x, ptr %first
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @shared_quotient(ptr noalias %in, ptr noalias %out, ptr noalias %firsts) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %in.x = getelementptr [2 x float], ptr %in, i64 %i, i64 0
  %in.y = getelementptr [2 x float], ptr %in, i64 %i, i64 1
  %x = load float, ptr %in.x
  %y = load float, ptr %in.y
  %open.x = fdiv arcp float 3.0, %x
  %open.y = fdiv arcp float 3.0, %y
  %new.x = fadd float %open.x, 1.0
  %new.y = fadd float %open.y, 2.0
  %out.x = getelementptr [2 x float], ptr %out, i64 %i, i64 0
  %out.y = getelementptr [2 x float], ptr %out, i64 %i, i64 1
  store float %new.x, ptr %out.x
  store float %new.y, ptr %out.y
  %first = getelementptr float, ptr %firsts, i64 %i
  store float %new.x, ptr %first
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @own_quotient(ptr noalias %in, ptr noalias %out, ptr noalias %firsts) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %in.x = getelementptr [2 x float], ptr %in, i64 %i, i64 0
  %in.y = getelementptr [2 x float], ptr %in, i64 %i, i64 1
  %x = load float, ptr %in.x
  %y = load float, ptr %in.y
  %open.x = fdiv arcp float 3.0, %x
  %open.y = fdiv arcp float 3.0, %y
  %new.x = fadd float %open.x, 1.0
  %new.y = fadd float %open.y, 2.0
  %out.x = getelementptr [2 x float], ptr %out, i64 %i, i64 0
  %out.y = getelementptr [2 x float], ptr %out, i64 %i, i64 1
  store float %new.x, ptr %out.x
  store float %new.y, ptr %out.y
  %first = getelementptr float, ptr %firsts, i64 %i
  store float %x, ptr %first
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}
