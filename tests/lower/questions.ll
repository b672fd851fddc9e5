; RUN: gyre-opt -S -passes=lower-expect,lower-constant-intrinsics %s | FileCheck %s

target datalayout = "e-i64:64"
@table = global [10 x i16] zeroinitializer
@replaceable = weak global [10 x i16] zeroinitializer
declare ptr @allocate(i64, i64) allocsize(0, 1)
declare void @use(...)

; CHECK-LABEL: @sizes(
; CHECK: call i64 @llvm.usub.sat.i64(
; CHECK: @use(i64 9, i64 20, i64 -1, i64 0, i64 12, i64 20, i64 -1, i64 %
define void @sizes(i1 %c, i64 %n) {
  %slot = alloca [12 x i8]
  %inside = getelementptr i8, ptr %slot, i64 3
  %either = select i1 %c, ptr %slot, ptr @table
  %heap = call ptr @allocate(i64 %n, i64 4)
  %a = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 false, i1 true, i1 false)
  %b = call i64 @llvm.objectsize.i64.p0(ptr @table, i1 false, i1 true, i1 false)
  %d = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  %e = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 true, i1 true, i1 false)
  %f = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 true, i1 true, i1 false)
  %g = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 false, i1 true, i1 false)
  %h = call i64 @llvm.objectsize.i64.p0(ptr %heap, i1 false, i1 true, i1 false)
  %i = call i64 @llvm.objectsize.i64.p0(ptr %heap, i1 false, i1 true, i1 true)
  call void (...) @use(i64 %a, i64 %b, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i)
  ret void
}

; CHECK-LABEL: @unknown(
; CHECK-NOT: asm
; CHECK: ret void
define void @unknown(i32 %x) {
  %is_known = call i1 @llvm.is.constant.i32(i32 %x)
  br i1 %is_known, label %immediate, label %done
immediate:
  call void asm sideeffect "", "i"(i32 %x)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @unlikely(
; CHECK-NEXT: %fails = icmp ne i64 %x, 0
; CHECK-NEXT: br i1 %fails, label %rare, label %usual, !prof !0
; CHECK: !0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
define void @unlikely(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %fails = icmp ne i64 %e, 0
  br i1 %fails, label %rare, label %usual
rare:
  unreachable
usual:
  ret void
}
