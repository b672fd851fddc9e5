; A pragma gives the count, and a flag overrides it. Each iteration keeps its own total.
; RUN: gyre-opt -verify-each --validate -passes=loop-unroll-and-jam -pass-remarks=. %s 2>&1 | FileCheck %s --check-prefix=PRAGMA
; RUN: gyre-opt -verify-each --validate -passes=loop-unroll-and-jam -allow-unroll-and-jam -unroll-and-jam-count=3 -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=FLAG
; RUN: gyre-opt -verify-each --validate -passes=loop-nest -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=VECTORS

; PRAGMA: @asked, loop %column: unrolled by 2 and jammed
; PRAGMA-NOT: @plain, loop
; PRAGMA: define void @asked
; PRAGMA: phi float
; PRAGMA-NEXT: phi float
; FLAG: @asked, loop %column: unrolled by 3 and jammed
; FLAG: @plain, loop %column: unrolled by 3 and jammed
; VECTORS-NOT: @asked
; VECTORS: @plain, loop %column: {{vectorized as an outer loop|interchanged}}

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [256 x [256 x float]] zeroinitializer
@b = global [256 x [256 x float]] zeroinitializer

define void @asked(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %sum = phi float [ 0.0, %column ], [ %sum.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %sum.next = fadd float %sum, %old
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %to = getelementptr float, ptr @b, i64 %j
  store float %sum.next, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done, !llvm.loop !0
done:
  ret void
}

define void @plain(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %sum = phi float [ 0.0, %column ], [ %sum.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %sum.next = fadd float %sum, %old
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %to = getelementptr float, ptr @b, i64 %j
  store float %sum.next, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll_and_jam.count", i32 2}
