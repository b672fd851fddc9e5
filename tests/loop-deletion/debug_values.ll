; After a loop that is deleted, or left early, the variables that it assigned are unknown.
; RUN: gyre-opt -verify-each -passes='loop(loop-deletion)' %s | FileCheck %s --check-prefix=DELETED
; RUN: gyre-opt -verify-each -passes='loop(indvars)' %s | FileCheck %s --check-prefix=EARLY

declare void @use(i32)

; DELETED: #dbg_value(i32 -1,
; DELETED-NOT: phi
; DELETED: #dbg_value(i32 poison,
; DELETED-NEXT: call void @use(i32 0)
; EARLY: done:
; EARLY-NEXT: #dbg_value(i32 poison,
define void @idle(i32 noundef %n) !dbg !10 {
entry:
    #dbg_value(i32 -1, !11, !DIExpression(), !12)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !11, !DIExpression(), !12)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void @use(i32 0)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "x.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "idle", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "x", scope: !10, file: !1, line: 2, type: !3)
!12 = !DILocation(line: 2, column: 5, scope: !10)
