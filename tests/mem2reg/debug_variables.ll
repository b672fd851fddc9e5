; A declared variable gets a record at each store and each phi.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='mem2reg' %s | FileCheck %s

define i32 @count(i1 %c) !dbg !3 {
; CHECK-LABEL: define i32 @count(i1 %c) !dbg !3 {
; CHECK-NEXT:  entry:
; CHECK-NEXT:      #dbg_value(i32 1, !4, !DIExpression(), !6)
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then:
; CHECK-NEXT:      #dbg_value(i32 2, !4, !DIExpression(), !6)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %i = phi i32 [ 1, %entry ], [ 2, %then ]
; CHECK-NEXT:      #dbg_value(i32 %i, !4, !DIExpression(), !6)
; CHECK-NEXT:    ret i32 %i
; CHECK-NEXT:  }
entry:
  %i = alloca i32
  call void @llvm.dbg.declare(metadata ptr %i, metadata !4, metadata !DIExpression()), !dbg !6
  store i32 1, ptr %i
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %i
  br label %join
join:
  %v = load i32, ptr %i
  ret i32 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "count.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "count", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2, type: !5)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocation(line: 2, column: 5, scope: !3)
