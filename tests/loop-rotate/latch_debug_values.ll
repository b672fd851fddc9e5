; A variable that a folded latch assigned is unknown on the next iteration.
; RUN: gyre-opt -verify-each -passes='loop(loop-rotate)' %s | FileCheck %s

declare i1 @use(i32)

; CHECK: phi i32
; CHECK-NEXT: #dbg_value(i32 poison,
; CHECK-NEXT: call i1 @use
define void @flag() !dbg !10 {
entry:
    #dbg_value(i32 0, !11, !DIExpression(), !12)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = call i1 @use(i32 %i)
  br i1 %more, label %latch, label %done
latch:
    #dbg_value(i32 1, !11, !DIExpression(), !12)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "x.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "flag", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "x", scope: !10, file: !1, line: 2, type: !3)
!12 = !DILocation(line: 2, column: 5, scope: !10)
