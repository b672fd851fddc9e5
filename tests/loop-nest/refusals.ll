; Why a nest keeps its order.
; RUN: gyre-opt -passes=loop-nest -pass-remarks-missed=loop-nest -disable-output %s 2>&1 | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [256 x [256 x float]] zeroinitializer
@b = global [256 x [256 x float]] zeroinitializer

declare void @work()

; CHECK: @skewed, loop %column: its order stays: a later iteration would overtake an earlier one at the store to @a
define void @skewed(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %to = getelementptr i8, ptr %at, i64 1020
  store float %old, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

; CHECK: @calls, loop %column: its order stays: only plain loads, stores and arithmetic can be moved
define void @calls(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  call void @work()
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

; CHECK: @one_total, loop %column: its order stays: each iteration needs a value from the one before
define void @one_total(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  %before = phi float [ 0.0, %entry ], [ %sum.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %sum = phi float [ %before, %column ], [ %sum.next, %row ]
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

; CHECK: @last_cell, loop %column: its order stays: a value that it computes is used after it
define float @last_cell(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %new = fmul float %old, 2.0
  store float %new, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret float %old
}

; CHECK: @triangle, loop %column: its order stays: the loops or branches inside it differ
define void @triangle(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %new = fmul float %old, 2.0
  store float %new, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, %j
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

; CHECK: @one_cell, loop %column: its order stays: every iteration writes @b
define void @one_cell(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  store float %old, ptr @b
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

; CHECK: @scattered, loop %column: its order stays: there is no fixed step to the address @b
define void @scattered(i64 noundef %n) {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %mixed = xor i64 %i, %j
  %to = getelementptr float, ptr @b, i64 %mixed
  store float %old, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}

; CHECK: @small, loop %column: its order stays: the function is optimized for size
define void @small(i64 noundef %n) optsize {
entry:
  br label %column
column:
  %j = phi i64 [ 1, %entry ], [ %j.next, %column.end ]
  br label %row
row:
  %i = phi i64 [ 1, %column ], [ %i.next, %row ]
  %at = getelementptr [256 x float], ptr @a, i64 %i, i64 %j
  %old = load float, ptr %at
  %new = fmul float %old, 2.0
  store float %new, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 255
  br i1 %i.more, label %row, label %column.end
column.end:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 255
  br i1 %j.more, label %column, label %done
done:
  ret void
}
