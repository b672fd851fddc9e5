; A chain of copies uses up the steps of every round. Debug records must not buy more of them.
; RUN: awk '/; each$/ { for (n = 2000; n > 0; n--) { line = $0; gsub(/THIS/, n, line); gsub(/UP/, 2001 - n, line); gsub(/NEXT/, n - 1, line); print line }; next } 1' %s \
; RUN:   | sed '/^;/d' | tr '|' '\n' > debug.ll
; RUN: grep -v '#dbg_value' debug.ll > plain.ll
; RUN: gyre-opt -S -passes=sroa < debug.ll | grep -v '#dbg_value' | grep '^  ' > debug.out
; RUN: gyre-opt -S -passes=sroa < plain.ll | grep '^  ' > plain.out
; RUN: cmp debug.out plain.out
; RUN: FileCheck %s < plain.out

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; The last slot is left, so the budget was reached.
; CHECK: %link0 = alloca
; CHECK-NOT: %link2000 = alloca
; CHECK: ret i64
define i64 @chain(ptr %p, i64 %i) !dbg !3 {
  %table = alloca [64 x i64]
  %link0 = alloca [16 x i8]
  %linkUP = alloca [16 x i8] ; each
  %entry = getelementptr i64, ptr %table, i64 %i
  store i64 %i, ptr %link2000
  call void @llvm.memcpy.p0.p0.i64(ptr %linkNEXT, ptr %linkTHIS, i64 16, i1 false) | call void @llvm.memcpy.p0.p0.i64(ptr %table, ptr %linkTHIS, i64 16, i1 false) ; each
  #dbg_value(i64 %i, !4, !DIExpression(), !5) | #dbg_value(i64 THIS, !4, !DIExpression(), !5) ; each
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %link0, i64 16, i1 false)
  %result = load i64, ptr %entry
  ret i64 %result
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "chain.c", directory: "")
!3 = distinct !DISubprogram(name: "chain", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "i", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
