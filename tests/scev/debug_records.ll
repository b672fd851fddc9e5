; Debug records shift the indices of values. That must not change which facts a proof may use.
; Here the guard is too far from `%n` to be looked at, unless the two share a bit of a mask.
; RUN: gyre-opt -S -passes=indvars %s | grep store > %t.few
; RUN: awk '{ print } /^ *#dbg_value/ { for (i = 1; i < 100; i++) print }' %s > %t.ll
; RUN: gyre-opt -S -passes=indvars %t.ll | grep store > %t.many
; RUN: cmp %t.few %t.many
; RUN: FileCheck %s --input-file %t.many

; CHECK: store volatile i1

define void @f(ptr %p) !dbg !3 {
entry:
  %n = load i32, ptr %p
    #dbg_value(i32 %n, !5, !DIExpression(), !6)
  %a1 = add i32 %n, 1
  %a2 = add i32 %a1, 1
  %a3 = add i32 %a2, 1
  %a4 = add i32 %a3, 1
  %a5 = add i32 %a4, 1
  %a6 = add i32 %a5, 1
  %a7 = add i32 %a6, -6
  %guard = icmp slt i32 %a7, 100
  br i1 %guard, label %loop, label %exit
loop:
  %i = phi i32 [ 100, %entry ], [ %next, %loop ]
  %above = icmp sgt i32 %i, %n
  store volatile i1 %above, ptr %p
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, 200
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "n", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
