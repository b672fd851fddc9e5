; The rows of %b start on cache lines. Those of its copy need not, so a packed load promises only
; the alignment of an element, whether it is a vector or a scalar.
; RUN: gyre-opt -S -verify-each -passes=loop-nest %s | FileCheck %s

; CHECK: call void @llvm.memcpy
; CHECK-NOT: align 64
; CHECK: call void @llvm.stackrestore

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @product(ptr noalias noundef %a, ptr noalias noundef %b, ptr noalias noundef %c, i64 noundef %width) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row_done ]
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %column_done ]
  br label %terms
terms:
  %k = phi i64 [ 0, %columns ], [ %k.next, %terms ]
  %sum = phi float [ 0.0, %columns ], [ %sum.next, %terms ]
  %in.a = getelementptr [512 x float], ptr %a, i64 %i, i64 %k
  %in.b = getelementptr [512 x float], ptr %b, i64 %k, i64 %j
  %left = load float, ptr %in.a
  %right = load float, ptr %in.b, align 64
  %term = fmul float %left, %right
  %sum.next = fadd float %sum, %term
  %k.next = add nuw nsw i64 %k, 1
  %k.more = icmp ne i64 %k.next, 512
  br i1 %k.more, label %terms, label %column_done
column_done:
  %out = getelementptr [512 x float], ptr %c, i64 %i, i64 %j
  store float %sum.next, ptr %out
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, %width
  br i1 %j.more, label %columns, label %row_done
row_done:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ne i64 %i.next, 512
  br i1 %i.more, label %rows, label %done
done:
  ret void
}
