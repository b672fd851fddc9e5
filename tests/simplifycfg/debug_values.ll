; An edge that skips a block keeps the block's assignments, or says that their variables are unknown.
; RUN: gyre-opt -verify-each -passes=simplifycfg %s | FileCheck %s

declare void @use(i32)

; CHECK-LABEL: @after_jump
; CHECK: call void @use(i32 1)
; CHECK-NEXT: #dbg_value(i32 5,
; CHECK-NEXT: br label %join
define void @after_jump(i1 %c) !dbg !10 {
entry:
  br i1 %c, label %work, label %join
work:
  call void @use(i32 1)
  br label %set
set:
    #dbg_value(i32 5, !11, !DIExpression(), !12)
  br label %join
join:
  call void @use(i32 2)
  ret void
}

; CHECK-LABEL: @on_one_path
; CHECK: #dbg_value(i32 1,
; CHECK-NEXT: #dbg_value(i32 poison,
; CHECK-NEXT: call void @use(i32 2)
define void @on_one_path(i1 %c) !dbg !20 {
entry:
    #dbg_value(i32 1, !21, !DIExpression(), !22)
  br i1 %c, label %set, label %join
set:
    #dbg_value(i32 5, !21, !DIExpression(), !22)
  br label %join
join:
  call void @use(i32 2)
  ret void
}

; CHECK-LABEL: @skipped_phi
; CHECK: call void @use(i32 3)
; CHECK-NEXT: #dbg_value(i32 poison,
define void @skipped_phi(i1 %a, i1 %b) !dbg !30 {
entry:
  br i1 %a, label %work, label %test
work:
  call void @use(i32 1)
  br label %test
test:
  %c = phi i1 [ true, %entry ], [ %b, %work ]
  %x = phi i32 [ 7, %entry ], [ 8, %work ]
  br i1 %c, label %yes, label %no
yes:
  call void @use(i32 3)
    #dbg_value(i32 %x, !31, !DIExpression(), !32)
  ret void
no:
  call void @use(i32 4)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "x.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "after_jump", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "x", scope: !10, file: !1, line: 2, type: !3)
!12 = !DILocation(line: 2, column: 5, scope: !10)
!20 = distinct !DISubprogram(name: "on_one_path", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!21 = !DILocalVariable(name: "x", scope: !20, file: !1, line: 2, type: !3)
!22 = !DILocation(line: 2, column: 5, scope: !20)
!30 = distinct !DISubprogram(name: "skipped_phi", scope: !1, file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocalVariable(name: "x", scope: !30, file: !1, line: 2, type: !3)
!32 = !DILocation(line: 2, column: 5, scope: !30)
