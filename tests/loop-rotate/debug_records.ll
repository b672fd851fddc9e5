; A variable is described in the guard, the body and the latch, and never by a value from another iteration.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s
; RUN: gyre-opt -passes='loop(loop-rotate)' -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK

; REMARK: remark: count.c:2:5: loop-rotate: @count, loop %head: rotated

declare void @use(i32)

define void @count(i32 %n) !dbg !3 {
; CHECK-LABEL: define void @count(i32 %n) !dbg !3 {
; CHECK-NEXT:  entry:
; CHECK-NEXT:      #dbg_value(i32 0, !4, !DIExpression(), !6)
; CHECK-NEXT:    %more.guard = icmp slt i32 0, %n
; CHECK-NEXT:    br i1 %more.guard, label %body.preheader, label %done, !dbg !6
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body, !dbg !6
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ 0, %body.preheader ]
; CHECK-NEXT:      #dbg_value(i32 %i, !4, !DIExpression(), !6)
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:      #dbg_value(i32 %next, !4, !DIExpression(), !6)
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %body, label %done.loopexit, !dbg !6
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done, !dbg !6
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:      #dbg_value(i32 poison, !4, !DIExpression(), !6)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  #dbg_value(i32 %i, !4, !DIExpression(), !6)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !dbg !6
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  #dbg_value(i32 %i, !4, !DIExpression(), !6)
  ret void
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
