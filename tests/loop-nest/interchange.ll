; A walk down the columns becomes one along the rows. A running total moves to an array.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-interchange),instcombine,simplifycfg' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [256 x [256 x float]] zeroinitializer
@b = global [256 x [256 x float]] zeroinitializer

define void @scale(i64 noundef %n) {
; CHECK-LABEL: define void @scale(i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %row.new
; CHECK-EMPTY:
; CHECK-NEXT:  row.new:
; CHECK-NEXT:    %0 = phi i64 [ 1, %entry ], [ %2, %column.new1 ]
; CHECK-NEXT:    %1 = getelementptr [256 x float], ptr @a, i64 %0, i64 1
; CHECK-NEXT:    %2 = add nuw nsw i64 %0, 1
; CHECK-NEXT:    %3 = icmp ult i64 %2, 255
; CHECK-NEXT:    br label %column.new
; CHECK-EMPTY:
; CHECK-NEXT:  column.new:
; CHECK-NEXT:    %4 = phi i64 [ 0, %row.new ], [ %11, %column.new ]
; CHECK-NEXT:    %5 = shl i64 %4, 2
; CHECK-NEXT:    %6 = getelementptr i8, ptr %1, i64 %5
; CHECK-NEXT:    %7 = load float, ptr %6
; CHECK-NEXT:    %8 = fmul float %7, 2.000000e+00
; CHECK-NEXT:    %9 = shl i64 %4, 2
; CHECK-NEXT:    %10 = getelementptr i8, ptr %1, i64 %9
; CHECK-NEXT:    store float %8, ptr %10
; CHECK-NEXT:    %11 = add nuw nsw i64 %4, 1
; CHECK-NEXT:    %12 = icmp slt i64 %11, 254
; CHECK-NEXT:    br i1 %12, label %column.new, label %column.new1
; CHECK-EMPTY:
; CHECK-NEXT:  column.new1:
; CHECK-NEXT:    br i1 %3, label %row.new, label %done, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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

define void @totals(i64 noundef %n) {
; CHECK-LABEL: define void @totals(i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = alloca [512 x float]
; CHECK-NEXT:    %1 = alloca [512 x float]
; CHECK-NEXT:    br label %column.new
; CHECK-EMPTY:
; CHECK-NEXT:  column.new:
; CHECK-NEXT:    %2 = phi i64 [ 0, %entry ], [ %39, %column.new8 ]
; CHECK-NEXT:    %3 = add i64 %2, 512
; CHECK-NEXT:    %4 = call i64 @llvm.smin.i64(i64 %3, i64 254)
; CHECK-NEXT:    %5 = sub i64 %4, %2
; CHECK-NEXT:    %6 = add i64 %2, 1
; CHECK-NEXT:    br label %column.new1
; CHECK-EMPTY:
; CHECK-NEXT:  column.new1:
; CHECK-NEXT:    %7 = phi i64 [ 0, %column.new ], [ %9, %column.new1 ]
; CHECK-NEXT:    %8 = getelementptr inbounds float, ptr %1, i64 %7
; CHECK-NEXT:    store float 0.000000e+00, ptr %8
; CHECK-NEXT:    %9 = add nuw nsw i64 %7, 1
; CHECK-NEXT:    %10 = icmp slt i64 %9, %5
; CHECK-NEXT:    br i1 %10, label %column.new1, label %column.new2
; CHECK-EMPTY:
; CHECK-NEXT:  column.new2:
; CHECK-NEXT:    br label %row.new
; CHECK-EMPTY:
; CHECK-NEXT:  row.new:
; CHECK-NEXT:    %11 = phi i64 [ 1, %column.new2 ], [ %13, %column.new4 ]
; CHECK-NEXT:    %12 = getelementptr [256 x float], ptr @a, i64 %11, i64 %6
; CHECK-NEXT:    %13 = add nuw nsw i64 %11, 1
; CHECK-NEXT:    %14 = icmp ult i64 %13, 255
; CHECK-NEXT:    br label %column.new3
; CHECK-EMPTY:
; CHECK-NEXT:  column.new3:
; CHECK-NEXT:    %15 = phi i64 [ 0, %row.new ], [ %23, %column.new3 ]
; CHECK-NEXT:    %16 = shl i64 %15, 2
; CHECK-NEXT:    %17 = getelementptr i8, ptr %12, i64 %16
; CHECK-NEXT:    %18 = load float, ptr %17
; CHECK-NEXT:    %19 = getelementptr inbounds float, ptr %1, i64 %15
; CHECK-NEXT:    %20 = load float, ptr %19
; CHECK-NEXT:    %21 = fadd float %20, %18
; CHECK-NEXT:    %22 = getelementptr inbounds float, ptr %1, i64 %15
; CHECK-NEXT:    store float %21, ptr %22
; CHECK-NEXT:    %23 = add nuw nsw i64 %15, 1
; CHECK-NEXT:    %24 = icmp slt i64 %23, %5
; CHECK-NEXT:    br i1 %24, label %column.new3, label %column.new4
; CHECK-EMPTY:
; CHECK-NEXT:  column.new4:
; CHECK-NEXT:    br i1 %14, label %row.new, label %row.new5, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  row.new5:
; CHECK-NEXT:    br label %column.new6
; CHECK-EMPTY:
; CHECK-NEXT:  column.new6:
; CHECK-NEXT:    %25 = phi i64 [ 0, %row.new5 ], [ %29, %column.new6 ]
; CHECK-NEXT:    %26 = getelementptr inbounds float, ptr %1, i64 %25
; CHECK-NEXT:    %27 = load float, ptr %26
; CHECK-NEXT:    %28 = getelementptr inbounds float, ptr %0, i64 %25
; CHECK-NEXT:    store float %27, ptr %28
; CHECK-NEXT:    %29 = add nuw nsw i64 %25, 1
; CHECK-NEXT:    %30 = icmp slt i64 %29, %5
; CHECK-NEXT:    br i1 %30, label %column.new6, label %column.end.new
; CHECK-EMPTY:
; CHECK-NEXT:  column.end.new:
; CHECK-NEXT:    %31 = getelementptr float, ptr @b, i64 %6
; CHECK-NEXT:    br label %column.new7
; CHECK-EMPTY:
; CHECK-NEXT:  column.new7:
; CHECK-NEXT:    %32 = phi i64 [ 0, %column.end.new ], [ %37, %column.new7 ]
; CHECK-NEXT:    %33 = shl i64 %32, 2
; CHECK-NEXT:    %34 = getelementptr i8, ptr %31, i64 %33
; CHECK-NEXT:    %35 = getelementptr inbounds float, ptr %0, i64 %32
; CHECK-NEXT:    %36 = load float, ptr %35
; CHECK-NEXT:    store float %36, ptr %34
; CHECK-NEXT:    %37 = add nuw nsw i64 %32, 1
; CHECK-NEXT:    %38 = icmp slt i64 %37, %5
; CHECK-NEXT:    br i1 %38, label %column.new7, label %column.new8
; CHECK-EMPTY:
; CHECK-NEXT:  column.new8:
; CHECK-NEXT:    %39 = add nuw nsw i64 %2, 512
; CHECK-NEXT:    %40 = icmp slt i64 %39, 254
; CHECK-NEXT:    br i1 %40, label %column.new, label %done, !llvm.loop !3
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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
