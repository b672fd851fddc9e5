; Each loop of Inputs/shapes.c is rerolled whole.
; RUN: gyre-opt -verify-each --validate -passes=loop-reroll -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

; CHECK: @axpy, loop {{.*}}: rerolled 4 copies into one
; CHECK: @dot, loop {{.*}}: rerolled 5 copies into one
; CHECK: @dot_of_ints, loop {{.*}}: rerolled 5 copies into one
; CHECK: @scale, loop {{.*}}: rerolled 5 copies into one
; CHECK: @gather, loop {{.*}}: rerolled 5 copies into one
; CHECK: @running_sums, loop {{.*}}: rerolled 16 copies into one
; CHECK: @checksum, loop {{.*}}: rerolled 8 copies into one
; CHECK: @copy, loop {{.*}}: rerolled 3 copies into one
; CHECK: @fill_down, loop {{.*}}: rerolled 4 copies into one
; CHECK: @fill_to, loop {{.*}}: rerolled 2 copies into one

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define void @axpy(i32 noundef %n, double noundef %a, ptr noundef readonly captures(none) %x, ptr noundef captures(none) %y) {
entry:
  %cmp39 = icmp sgt i32 %n, 0
  br i1 %cmp39, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %0 = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds nuw double, ptr %x, i64 %indvars.iv
  %1 = load double, ptr %arrayidx, align 8
  %arrayidx2 = getelementptr inbounds nuw double, ptr %y, i64 %indvars.iv
  %2 = load double, ptr %arrayidx2, align 8
  %3 = tail call double @llvm.fmuladd.f64(double %a, double %1, double %2)
  store double %3, ptr %arrayidx2, align 8
  %4 = or disjoint i64 %indvars.iv, 1
  %arrayidx4 = getelementptr inbounds nuw double, ptr %x, i64 %4
  %5 = load double, ptr %arrayidx4, align 8
  %arrayidx7 = getelementptr inbounds nuw double, ptr %y, i64 %4
  %6 = load double, ptr %arrayidx7, align 8
  %7 = tail call double @llvm.fmuladd.f64(double %a, double %5, double %6)
  store double %7, ptr %arrayidx7, align 8
  %8 = or disjoint i64 %indvars.iv, 2
  %arrayidx10 = getelementptr inbounds nuw double, ptr %x, i64 %8
  %9 = load double, ptr %arrayidx10, align 8
  %arrayidx13 = getelementptr inbounds nuw double, ptr %y, i64 %8
  %10 = load double, ptr %arrayidx13, align 8
  %11 = tail call double @llvm.fmuladd.f64(double %a, double %9, double %10)
  store double %11, ptr %arrayidx13, align 8
  %12 = or disjoint i64 %indvars.iv, 3
  %arrayidx16 = getelementptr inbounds nuw double, ptr %x, i64 %12
  %13 = load double, ptr %arrayidx16, align 8
  %arrayidx19 = getelementptr inbounds nuw double, ptr %y, i64 %12
  %14 = load double, ptr %arrayidx19, align 8
  %15 = tail call double @llvm.fmuladd.f64(double %a, double %13, double %14)
  store double %15, ptr %arrayidx19, align 8
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 4
  %cmp = icmp samesign ult i64 %indvars.iv.next, %0
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

declare double @llvm.fmuladd.f64(double, double, double)

define double @dot(i32 noundef %first, i32 noundef %n, ptr noundef readonly captures(none) %x, ptr noundef readonly captures(none) %y) {
entry:
  %cmp47 = icmp slt i32 %first, %n
  br i1 %cmp47, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %0 = sext i32 %first to i64
  %1 = sext i32 %n to i64
  br label %for.body

for.cond.cleanup:
  %s.0.lcssa = phi double [ 0.000000e+00, %entry ], [ %20, %for.body ]
  ret double %s.0.lcssa

for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %s.048 = phi double [ 0.000000e+00, %for.body.preheader ], [ %20, %for.body ]
  %arrayidx = getelementptr inbounds double, ptr %x, i64 %indvars.iv
  %2 = load double, ptr %arrayidx, align 8
  %arrayidx2 = getelementptr inbounds double, ptr %y, i64 %indvars.iv
  %3 = load double, ptr %arrayidx2, align 8
  %4 = tail call double @llvm.fmuladd.f64(double %2, double %3, double %s.048)
  %5 = add nsw i64 %indvars.iv, 1
  %arrayidx4 = getelementptr inbounds double, ptr %x, i64 %5
  %6 = load double, ptr %arrayidx4, align 8
  %arrayidx7 = getelementptr inbounds double, ptr %y, i64 %5
  %7 = load double, ptr %arrayidx7, align 8
  %8 = tail call double @llvm.fmuladd.f64(double %6, double %7, double %4)
  %9 = add nsw i64 %indvars.iv, 2
  %arrayidx10 = getelementptr inbounds double, ptr %x, i64 %9
  %10 = load double, ptr %arrayidx10, align 8
  %arrayidx13 = getelementptr inbounds double, ptr %y, i64 %9
  %11 = load double, ptr %arrayidx13, align 8
  %12 = tail call double @llvm.fmuladd.f64(double %10, double %11, double %8)
  %13 = add nsw i64 %indvars.iv, 3
  %arrayidx16 = getelementptr inbounds double, ptr %x, i64 %13
  %14 = load double, ptr %arrayidx16, align 8
  %arrayidx19 = getelementptr inbounds double, ptr %y, i64 %13
  %15 = load double, ptr %arrayidx19, align 8
  %16 = tail call double @llvm.fmuladd.f64(double %14, double %15, double %12)
  %17 = add nsw i64 %indvars.iv, 4
  %arrayidx22 = getelementptr inbounds double, ptr %x, i64 %17
  %18 = load double, ptr %arrayidx22, align 8
  %arrayidx25 = getelementptr inbounds double, ptr %y, i64 %17
  %19 = load double, ptr %arrayidx25, align 8
  %20 = tail call double @llvm.fmuladd.f64(double %18, double %19, double %16)
  %indvars.iv.next = add nsw i64 %indvars.iv, 5
  %cmp = icmp slt i64 %indvars.iv.next, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

define i32 @dot_of_ints(i32 noundef %n, ptr noundef readonly captures(none) %x, ptr noundef readonly captures(none) %y) {
entry:
  %cmp56 = icmp sgt i32 %n, 0
  br i1 %cmp56, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %0 = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:
  %s.0.lcssa = phi i32 [ 0, %entry ], [ %add34, %for.body ]
  ret i32 %s.0.lcssa

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %s.057 = phi i32 [ 0, %for.body.preheader ], [ %add34, %for.body ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %x, i64 %indvars.iv
  %1 = load i32, ptr %arrayidx, align 4
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %y, i64 %indvars.iv
  %2 = load i32, ptr %arrayidx2, align 4
  %mul = mul nsw i32 %2, %1
  %3 = add nuw nsw i64 %indvars.iv, 1
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %x, i64 %3
  %4 = load i32, ptr %arrayidx4, align 4
  %arrayidx7 = getelementptr inbounds nuw i32, ptr %y, i64 %3
  %5 = load i32, ptr %arrayidx7, align 4
  %mul8 = mul nsw i32 %5, %4
  %6 = add nuw nsw i64 %indvars.iv, 2
  %arrayidx12 = getelementptr inbounds nuw i32, ptr %x, i64 %6
  %7 = load i32, ptr %arrayidx12, align 4
  %arrayidx15 = getelementptr inbounds nuw i32, ptr %y, i64 %6
  %8 = load i32, ptr %arrayidx15, align 4
  %mul16 = mul nsw i32 %8, %7
  %9 = add nuw nsw i64 %indvars.iv, 3
  %arrayidx20 = getelementptr inbounds nuw i32, ptr %x, i64 %9
  %10 = load i32, ptr %arrayidx20, align 4
  %arrayidx23 = getelementptr inbounds nuw i32, ptr %y, i64 %9
  %11 = load i32, ptr %arrayidx23, align 4
  %mul24 = mul nsw i32 %11, %10
  %12 = add nuw nsw i64 %indvars.iv, 4
  %arrayidx28 = getelementptr inbounds nuw i32, ptr %x, i64 %12
  %13 = load i32, ptr %arrayidx28, align 4
  %arrayidx31 = getelementptr inbounds nuw i32, ptr %y, i64 %12
  %14 = load i32, ptr %arrayidx31, align 4
  %mul32 = mul nsw i32 %14, %13
  %add9 = add i32 %mul, %s.057
  %add17 = add i32 %add9, %mul8
  %add25 = add i32 %add17, %mul16
  %add33 = add i32 %add25, %mul24
  %add34 = add i32 %add33, %mul32
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 5
  %cmp = icmp samesign ult i64 %indvars.iv.next, %0
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

define void @scale(i32 noundef %first, i32 noundef %n, float noundef %a, ptr noundef captures(none) %x) {
entry:
  %cmp55 = icmp slt i32 %first, %n
  br i1 %cmp55, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %0 = sext i32 %first to i64
  %1 = sext i32 %n to i64
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds float, ptr %x, i64 %indvars.iv
  %2 = load float, ptr %arrayidx, align 4
  %mul = fmul float %a, %2
  store float %mul, ptr %arrayidx, align 4
  %arrayidx4 = getelementptr i8, ptr %arrayidx, i64 4
  %3 = load float, ptr %arrayidx4, align 4
  %mul5 = fmul float %a, %3
  store float %mul5, ptr %arrayidx4, align 4
  %arrayidx11 = getelementptr i8, ptr %arrayidx, i64 8
  %4 = load float, ptr %arrayidx11, align 4
  %mul12 = fmul float %a, %4
  store float %mul12, ptr %arrayidx11, align 4
  %arrayidx18 = getelementptr i8, ptr %arrayidx, i64 12
  %5 = load float, ptr %arrayidx18, align 4
  %mul19 = fmul float %a, %5
  store float %mul19, ptr %arrayidx18, align 4
  %arrayidx25 = getelementptr i8, ptr %arrayidx, i64 16
  %6 = load float, ptr %arrayidx25, align 4
  %mul26 = fmul float %a, %6
  store float %mul26, ptr %arrayidx25, align 4
  %indvars.iv.next = add nsw i64 %indvars.iv, 5
  %cmp = icmp slt i64 %indvars.iv.next, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

define void @gather(i32 noundef %n, float noundef %k, ptr noundef captures(none) %a, ptr noundef readonly captures(none) %b, ptr noundef readonly captures(none) %ip) {
entry:
  %cmp64 = icmp sgt i32 %n, 0
  br i1 %cmp64, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %0 = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %ip, i64 %indvars.iv
  %1 = load i32, ptr %arrayidx, align 4
  %idxprom1 = sext i32 %1 to i64
  %arrayidx2 = getelementptr inbounds float, ptr %b, i64 %idxprom1
  %2 = load float, ptr %arrayidx2, align 4
  %arrayidx4 = getelementptr inbounds nuw float, ptr %a, i64 %indvars.iv
  %3 = load float, ptr %arrayidx4, align 4
  %4 = tail call float @llvm.fmuladd.f32(float %k, float %2, float %3)
  store float %4, ptr %arrayidx4, align 4
  %5 = add nuw nsw i64 %indvars.iv, 1
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %ip, i64 %5
  %6 = load i32, ptr %arrayidx6, align 4
  %idxprom7 = sext i32 %6 to i64
  %arrayidx8 = getelementptr inbounds float, ptr %b, i64 %idxprom7
  %7 = load float, ptr %arrayidx8, align 4
  %arrayidx11 = getelementptr inbounds nuw float, ptr %a, i64 %5
  %8 = load float, ptr %arrayidx11, align 4
  %9 = tail call float @llvm.fmuladd.f32(float %k, float %7, float %8)
  store float %9, ptr %arrayidx11, align 4
  %10 = add nuw nsw i64 %indvars.iv, 2
  %arrayidx14 = getelementptr inbounds nuw i32, ptr %ip, i64 %10
  %11 = load i32, ptr %arrayidx14, align 4
  %idxprom15 = sext i32 %11 to i64
  %arrayidx16 = getelementptr inbounds float, ptr %b, i64 %idxprom15
  %12 = load float, ptr %arrayidx16, align 4
  %arrayidx19 = getelementptr inbounds nuw float, ptr %a, i64 %10
  %13 = load float, ptr %arrayidx19, align 4
  %14 = tail call float @llvm.fmuladd.f32(float %k, float %12, float %13)
  store float %14, ptr %arrayidx19, align 4
  %15 = add nuw nsw i64 %indvars.iv, 3
  %arrayidx22 = getelementptr inbounds nuw i32, ptr %ip, i64 %15
  %16 = load i32, ptr %arrayidx22, align 4
  %idxprom23 = sext i32 %16 to i64
  %arrayidx24 = getelementptr inbounds float, ptr %b, i64 %idxprom23
  %17 = load float, ptr %arrayidx24, align 4
  %arrayidx27 = getelementptr inbounds nuw float, ptr %a, i64 %15
  %18 = load float, ptr %arrayidx27, align 4
  %19 = tail call float @llvm.fmuladd.f32(float %k, float %17, float %18)
  store float %19, ptr %arrayidx27, align 4
  %20 = add nuw nsw i64 %indvars.iv, 4
  %arrayidx30 = getelementptr inbounds nuw i32, ptr %ip, i64 %20
  %21 = load i32, ptr %arrayidx30, align 4
  %idxprom31 = sext i32 %21 to i64
  %arrayidx32 = getelementptr inbounds float, ptr %b, i64 %idxprom31
  %22 = load float, ptr %arrayidx32, align 4
  %arrayidx35 = getelementptr inbounds nuw float, ptr %a, i64 %20
  %23 = load float, ptr %arrayidx35, align 4
  %24 = tail call float @llvm.fmuladd.f32(float %k, float %22, float %23)
  store float %24, ptr %arrayidx35, align 4
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 5
  %cmp = icmp samesign ult i64 %indvars.iv.next, %0
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

declare float @llvm.fmuladd.f32(float, float, float)

define i64 @running_sums(i64 noundef %a, i64 noundef %b, ptr noundef readonly captures(none) %p, i64 noundef %length) {
entry:
  %cmp127 = icmp ugt i64 %length, 15
  br i1 %cmp127, label %for.body, label %for.end

for.body:
  %length.addr.0131 = phi i64 [ %sub, %for.body ], [ %length, %entry ]
  %p.addr.0130 = phi ptr [ %add.ptr, %for.body ], [ %p, %entry ]
  %b.addr.0129 = phi i64 [ %add61, %for.body ], [ %b, %entry ]
  %a.addr.0128 = phi i64 [ %add60, %for.body ], [ %a, %entry ]
  %0 = load i8, ptr %p.addr.0130, align 1
  %conv = zext i8 %0 to i64
  %add = add i64 %a.addr.0128, %conv
  %add1 = add i64 %add, %b.addr.0129
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 1
  %1 = load i8, ptr %arrayidx2, align 1
  %conv3 = zext i8 %1 to i64
  %add4 = add i64 %add, %conv3
  %add5 = add i64 %add1, %add4
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 2
  %2 = load i8, ptr %arrayidx6, align 1
  %conv7 = zext i8 %2 to i64
  %add8 = add i64 %add4, %conv7
  %add9 = add i64 %add5, %add8
  %arrayidx10 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 3
  %3 = load i8, ptr %arrayidx10, align 1
  %conv11 = zext i8 %3 to i64
  %add12 = add i64 %add8, %conv11
  %add13 = add i64 %add9, %add12
  %arrayidx14 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 4
  %4 = load i8, ptr %arrayidx14, align 1
  %conv15 = zext i8 %4 to i64
  %add16 = add i64 %add12, %conv15
  %add17 = add i64 %add13, %add16
  %arrayidx18 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 5
  %5 = load i8, ptr %arrayidx18, align 1
  %conv19 = zext i8 %5 to i64
  %add20 = add i64 %add16, %conv19
  %add21 = add i64 %add17, %add20
  %arrayidx22 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 6
  %6 = load i8, ptr %arrayidx22, align 1
  %conv23 = zext i8 %6 to i64
  %add24 = add i64 %add20, %conv23
  %add25 = add i64 %add21, %add24
  %arrayidx26 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 7
  %7 = load i8, ptr %arrayidx26, align 1
  %conv27 = zext i8 %7 to i64
  %add28 = add i64 %add24, %conv27
  %add29 = add i64 %add25, %add28
  %arrayidx30 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 8
  %8 = load i8, ptr %arrayidx30, align 1
  %conv31 = zext i8 %8 to i64
  %add32 = add i64 %add28, %conv31
  %add33 = add i64 %add29, %add32
  %arrayidx34 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 9
  %9 = load i8, ptr %arrayidx34, align 1
  %conv35 = zext i8 %9 to i64
  %add36 = add i64 %add32, %conv35
  %add37 = add i64 %add33, %add36
  %arrayidx38 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 10
  %10 = load i8, ptr %arrayidx38, align 1
  %conv39 = zext i8 %10 to i64
  %add40 = add i64 %add36, %conv39
  %add41 = add i64 %add37, %add40
  %arrayidx42 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 11
  %11 = load i8, ptr %arrayidx42, align 1
  %conv43 = zext i8 %11 to i64
  %add44 = add i64 %add40, %conv43
  %add45 = add i64 %add41, %add44
  %arrayidx46 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 12
  %12 = load i8, ptr %arrayidx46, align 1
  %conv47 = zext i8 %12 to i64
  %add48 = add i64 %add44, %conv47
  %add49 = add i64 %add45, %add48
  %arrayidx50 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 13
  %13 = load i8, ptr %arrayidx50, align 1
  %conv51 = zext i8 %13 to i64
  %add52 = add i64 %add48, %conv51
  %add53 = add i64 %add49, %add52
  %arrayidx54 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 14
  %14 = load i8, ptr %arrayidx54, align 1
  %conv55 = zext i8 %14 to i64
  %add56 = add i64 %add52, %conv55
  %add57 = add i64 %add53, %add56
  %arrayidx58 = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 15
  %15 = load i8, ptr %arrayidx58, align 1
  %conv59 = zext i8 %15 to i64
  %add60 = add i64 %add56, %conv59
  %add61 = add i64 %add57, %add60
  %sub = add i64 %length.addr.0131, -16
  %add.ptr = getelementptr inbounds nuw i8, ptr %p.addr.0130, i64 16
  %cmp = icmp ugt i64 %sub, 15
  br i1 %cmp, label %for.body, label %for.end

for.end:
  %a.addr.0.lcssa = phi i64 [ %a, %entry ], [ %add60, %for.body ]
  %b.addr.0.lcssa = phi i64 [ %b, %entry ], [ %add61, %for.body ]
  %shl = shl i64 %b.addr.0.lcssa, 16
  %xor = xor i64 %shl, %a.addr.0.lcssa
  ret i64 %xor
}

define i32 @checksum(i32 noundef %c, ptr noundef readonly captures(none) %table, ptr noundef readonly captures(none) %p, i32 noundef %length) {
entry:
  %cmp89 = icmp ugt i32 %length, 7
  br i1 %cmp89, label %for.body, label %for.end

for.body:
  %length.addr.092 = phi i32 [ %sub, %for.body ], [ %length, %entry ]
  %p.addr.091 = phi ptr [ %incdec.ptr50, %for.body ], [ %p, %entry ]
  %c.addr.090 = phi i32 [ %xor57, %for.body ], [ %c, %entry ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 1
  %0 = load i8, ptr %p.addr.091, align 1
  %c.addr.0.tr = trunc i32 %c.addr.090 to i8
  %xor.narrow = xor i8 %0, %c.addr.0.tr
  %idxprom = zext i8 %xor.narrow to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom
  %1 = load i32, ptr %arrayidx, align 4
  %shr = lshr i32 %c.addr.090, 8
  %xor1 = xor i32 %1, %shr
  %incdec.ptr2 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 2
  %2 = load i8, ptr %incdec.ptr, align 1
  %xor1.tr = trunc i32 %xor1 to i8
  %xor4.narrow = xor i8 %2, %xor1.tr
  %idxprom6 = zext i8 %xor4.narrow to i64
  %arrayidx7 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom6
  %3 = load i32, ptr %arrayidx7, align 4
  %shr8 = lshr i32 %xor1, 8
  %xor9 = xor i32 %3, %shr8
  %incdec.ptr10 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 3
  %4 = load i8, ptr %incdec.ptr2, align 1
  %xor9.tr = trunc i32 %xor9 to i8
  %xor12.narrow = xor i8 %4, %xor9.tr
  %idxprom14 = zext i8 %xor12.narrow to i64
  %arrayidx15 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom14
  %5 = load i32, ptr %arrayidx15, align 4
  %shr16 = lshr i32 %xor9, 8
  %xor17 = xor i32 %5, %shr16
  %incdec.ptr18 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 4
  %6 = load i8, ptr %incdec.ptr10, align 1
  %xor17.tr = trunc i32 %xor17 to i8
  %xor20.narrow = xor i8 %6, %xor17.tr
  %idxprom22 = zext i8 %xor20.narrow to i64
  %arrayidx23 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom22
  %7 = load i32, ptr %arrayidx23, align 4
  %shr24 = lshr i32 %xor17, 8
  %xor25 = xor i32 %7, %shr24
  %incdec.ptr26 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 5
  %8 = load i8, ptr %incdec.ptr18, align 1
  %xor25.tr = trunc i32 %xor25 to i8
  %xor28.narrow = xor i8 %8, %xor25.tr
  %idxprom30 = zext i8 %xor28.narrow to i64
  %arrayidx31 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom30
  %9 = load i32, ptr %arrayidx31, align 4
  %shr32 = lshr i32 %xor25, 8
  %xor33 = xor i32 %9, %shr32
  %incdec.ptr34 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 6
  %10 = load i8, ptr %incdec.ptr26, align 1
  %xor33.tr = trunc i32 %xor33 to i8
  %xor36.narrow = xor i8 %10, %xor33.tr
  %idxprom38 = zext i8 %xor36.narrow to i64
  %arrayidx39 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom38
  %11 = load i32, ptr %arrayidx39, align 4
  %shr40 = lshr i32 %xor33, 8
  %xor41 = xor i32 %11, %shr40
  %incdec.ptr42 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 7
  %12 = load i8, ptr %incdec.ptr34, align 1
  %xor41.tr = trunc i32 %xor41 to i8
  %xor44.narrow = xor i8 %12, %xor41.tr
  %idxprom46 = zext i8 %xor44.narrow to i64
  %arrayidx47 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom46
  %13 = load i32, ptr %arrayidx47, align 4
  %shr48 = lshr i32 %xor41, 8
  %xor49 = xor i32 %13, %shr48
  %incdec.ptr50 = getelementptr inbounds nuw i8, ptr %p.addr.091, i64 8
  %14 = load i8, ptr %incdec.ptr42, align 1
  %xor49.tr = trunc i32 %xor49 to i8
  %xor52.narrow = xor i8 %14, %xor49.tr
  %idxprom54 = zext i8 %xor52.narrow to i64
  %arrayidx55 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom54
  %15 = load i32, ptr %arrayidx55, align 4
  %shr56 = lshr i32 %xor49, 8
  %xor57 = xor i32 %15, %shr56
  %sub = add i32 %length.addr.092, -8
  %cmp = icmp ugt i32 %sub, 7
  br i1 %cmp, label %for.body, label %for.end

for.end:
  %c.addr.0.lcssa = phi i32 [ %c, %entry ], [ %xor57, %for.body ]
  ret i32 %c.addr.0.lcssa
}

define void @copy(ptr noundef writeonly captures(none) %to, ptr noundef readonly captures(none) %from, i32 noundef %length) {
entry:
  %cmp11 = icmp sgt i32 %length, 2
  br i1 %cmp11, label %while.body, label %while.end

while.body:
  %length.addr.014 = phi i32 [ %sub, %while.body ], [ %length, %entry ]
  %from.addr.013 = phi ptr [ %incdec.ptr4, %while.body ], [ %from, %entry ]
  %to.addr.012 = phi ptr [ %incdec.ptr5, %while.body ], [ %to, %entry ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %from.addr.013, i64 1
  %0 = load i8, ptr %from.addr.013, align 1
  %incdec.ptr1 = getelementptr inbounds nuw i8, ptr %to.addr.012, i64 1
  store i8 %0, ptr %to.addr.012, align 1
  %incdec.ptr2 = getelementptr inbounds nuw i8, ptr %from.addr.013, i64 2
  %1 = load i8, ptr %incdec.ptr, align 1
  %incdec.ptr3 = getelementptr inbounds nuw i8, ptr %to.addr.012, i64 2
  store i8 %1, ptr %incdec.ptr1, align 1
  %incdec.ptr4 = getelementptr inbounds nuw i8, ptr %from.addr.013, i64 3
  %2 = load i8, ptr %incdec.ptr2, align 1
  %incdec.ptr5 = getelementptr inbounds nuw i8, ptr %to.addr.012, i64 3
  store i8 %2, ptr %incdec.ptr3, align 1
  %sub = add nsw i32 %length.addr.014, -3
  %cmp = icmp samesign ugt i32 %length.addr.014, 5
  br i1 %cmp, label %while.body, label %while.end

while.end:
  ret void
}

define void @fill_down(ptr noundef writeonly captures(none) %p, i32 noundef %value, i64 noundef %groups) {
entry:
  %tobool.not10 = icmp eq i64 %groups, 0
  br i1 %tobool.not10, label %while.end, label %while.body

while.body:
  %groups.addr.012 = phi i64 [ %dec, %while.body ], [ %groups, %entry ]
  %p.addr.011 = phi ptr [ %incdec.ptr3, %while.body ], [ %p, %entry ]
  %dec = add nsw i64 %groups.addr.012, -1
  %incdec.ptr = getelementptr inbounds i8, ptr %p.addr.011, i64 -4
  store i32 %value, ptr %incdec.ptr, align 4
  %incdec.ptr1 = getelementptr inbounds i8, ptr %p.addr.011, i64 -8
  store i32 %value, ptr %incdec.ptr1, align 4
  %incdec.ptr2 = getelementptr inbounds i8, ptr %p.addr.011, i64 -12
  store i32 %value, ptr %incdec.ptr2, align 4
  %incdec.ptr3 = getelementptr inbounds i8, ptr %p.addr.011, i64 -16
  store i32 %value, ptr %incdec.ptr3, align 4
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  ret void
}

define void @fill_to(ptr noundef writeonly captures(address) %p, ptr noundef readnone captures(address) %end, i16 noundef signext %value) {
entry:
  %cmp5 = icmp ult ptr %p, %end
  br i1 %cmp5, label %while.body, label %while.end

while.body:
  %p.addr.06 = phi ptr [ %incdec.ptr1, %while.body ], [ %p, %entry ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.addr.06, i64 2
  store i16 %value, ptr %p.addr.06, align 2
  %incdec.ptr1 = getelementptr inbounds nuw i8, ptr %p.addr.06, i64 4
  store i16 %value, ptr %incdec.ptr, align 2
  %cmp = icmp ult ptr %incdec.ptr1, %end
  br i1 %cmp, label %while.body, label %while.end

while.end:
  ret void
}

