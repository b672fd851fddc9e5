; Each inlined call gets its own scopes and loop id, and locations that end at the call.
; RUN: gyre-opt -S -verify-each -passes=inline %s | FileCheck %s

define void @copy(ptr noalias %to, ptr %from, i64 %n) !dbg !4 {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
    #dbg_value(i64 %i, !6, !DIExpression(), !7)
  %x = load i8, ptr %from
  store i8 %x, ptr %to, !dbg !7
  %next = add i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done, !llvm.loop !9
done:
  ret void
}

; CHECK-LABEL: define void @twice(
; CHECK: call void @llvm.experimental.noalias.scope.decl(metadata !10), !dbg !8
; CHECK: #dbg_value(i64 %i, !6, !DIExpression(), !11)
; CHECK-NEXT: load i8, ptr %b, !noalias !12
; CHECK-NEXT: store i8 {{.*}}, ptr %a, !dbg !11, !alias.scope !12
; CHECK: !llvm.loop !13
; CHECK: call void @llvm.experimental.noalias.scope.decl(metadata !14), !dbg !8
; CHECK: !llvm.loop !17
; CHECK: !11 = !DILocation(line: 2, scope: !4, inlinedAt: !19)
; CHECK: !13 = distinct !{!13, !11}
; CHECK: !19 = distinct !DILocation(line: 9, scope: !5)
define void @twice(ptr %a, ptr %b, i64 %n) !dbg !5 {
  call void @copy(ptr %a, ptr %b, i64 %n), !dbg !8
  call void @copy(ptr %b, ptr %a, i64 %n), !dbg !8
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "copy.c", directory: "")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "copy", file: !2, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = distinct !DISubprogram(name: "twice", file: !2, line: 8, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!6 = !DILocalVariable(name: "i", scope: !4)
!7 = !DILocation(line: 2, scope: !4)
!8 = !DILocation(line: 9, scope: !5)
!9 = distinct !{!9, !7}
