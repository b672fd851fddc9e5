; A slot that is only stored to, as rustc makes for a slice, still tells a debugger what it held.
; RUN: gyre-opt -passes=sroa %s | FileCheck %s --implicit-check-not=alloca

; CHECK: #dbg_value(i32 %x, !5, [[LOW:![0-9]+]], !7)
; CHECK: #dbg_value(i32 %y, !5, [[HIGH:![0-9]+]], !7)
; CHECK: [[LOW]] = !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK: [[HIGH]] = !DIExpression(DW_OP_LLVM_fragment, 32, 32)
define i64 @pack(i32 %x, i32 %y) !dbg !3 {
  %slot = alloca [2 x i32]
    #dbg_declare(ptr %slot, !5, !DIExpression(), !7)
  %at = getelementptr i32, ptr %slot, i64 1
  store i32 %x, ptr %slot
  store i32 %y, ptr %at
  ret i64 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pack.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pack", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "pair", scope: !3, type: !6)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64)
!7 = !DILocation(line: 1, scope: !3)
