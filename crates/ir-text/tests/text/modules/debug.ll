define void @f(i32 %x, ptr %p) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
    #dbg_value(!DIArgList(i32 %x, i32 1), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
    #dbg_value(!{}, !5, !DIExpression(), !DILocation(line: 9, scope: !3))
    #dbg_declare(ptr %p, !5, !DIExpression(), !7)
    #dbg_declare_value(i32 %x, !5, !DIExpression(), !7)
  store i32 %x, ptr %p, align 4, !dbg !7, !DIAssignID !8
    #dbg_assign(i32 %x, !5, !DIExpression(), !8, ptr %p, !DIExpression(), !7)
    #dbg_assign(i32 poison, !5, !DIExpression(), !8, !{}, !DIExpression(), !7)
    #dbg_label(!9, !7)
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: null, file: !1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "x", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, column: 2, scope: !3)
!8 = distinct !DIAssignID()
!9 = !DILabel(scope: !3, name: "again", file: !1, line: 2)
