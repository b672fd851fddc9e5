; --explain=all tells each loop's story once, whatever rotation and unrolling make of the loop.
; RUN: gyre-opt -O2 -unroll-runtime --explain=all %s -o %t.ll 2>&1 | FileCheck %s --match-full-lines
; RUN: gyre-opt -O2 -unroll-runtime %s | cmp - %t.ll
; RUN: gyre-opt -O2 --explain=all -filter-print-funcs=grid,missing -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not=@long
; RUN: gyre-opt -O2 --explain=all -unroll-threshold=400 -filter-print-funcs=long -disable-output %s 2>&1 | FileCheck %s --check-prefix=RAISED
; RUN: gyre-opt -O2 -unroll-runtime -pass-remarks=unroll -pass-remarks-analysis='evolution|licm' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: gyre-opt -O2 -debug-only=loop-rotate -filter-print-funcs=long -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DEBUG --implicit-check-not=licm --implicit-check-not=grid
; RUN: gyre-opt -O2 -debug -disable-output %s 2>&1 | FileCheck %s --check-prefix=ALL

; CHECK:      demo::grid(int*, int)
; CHECK-NEXT:   loop at grid.cpp:3:5: runs 3 times
; CHECK:          + loop-unroll-full: unrolled all 3 iterations
; CHECK:          = no loop is left: loop-unroll-full removed it
; CHECK-NEXT:     loop %inner: runs %n times
; CHECK-NEXT:       unrolled by a factor of 8, with an epilogue
; CHECK-NEXT:       + loop-rotate: rotated, because the latch did not test for the exit
; CHECK:            + loop-unroll: unrolled by a factor of 8, with an epilogue (3 times)
; CHECK-NEXT:       = nothing to do for {{.*}}licm{{.*}}
; CHECK-NEXT:       = 6 loops are left
; CHECK-EMPTY:
; CHECK-NEXT: @long
; CHECK-NEXT:   loop %head: runs 100 times
; CHECK:          - loop-unroll: 100 copies would have a size of 202, which -unroll-threshold=150 does not allow

; ONE: demo::grid(int*, int)
; ONE: run-time unrolling is off: the target does not ask for it; -unroll-runtime
; ONE: warning: -filter-print-funcs names `missing`
; RAISED: + loop-unroll-full: unrolled all 100 iterations

; REMARK: remark: <unknown>:0:0: licm: @_ZN4demo4gridEPii, loop %inner: found nothing to do
; REMARK: remark: grid.cpp:3:5: loop-unroll-full: @_ZN4demo4gridEPii, loop %outer: unrolled all 3 iterations
; REMARK: loop %inner: unrolled by a factor of 8
; REMARK: loop %inner: unrolled by a factor of 8
; REMARK: loop %inner: unrolled by a factor of 8
; REMARK: remark: grid.cpp:3:5: scalar-evolution: @_ZN4demo4gridEPii, loop %outer: runs 3 times

; DEBUG:      loop-rotate: @long: loop #0 is the loop %head: depth=1 blocks=2
; DEBUG-NEXT: loop-rotate: @long: the header to copy: blocks=1 size=2 limit=16
; DEBUG-NEXT: loop-rotate: @long: loop #0: Done, Rotated: rotated, because
; ALL: licm: @_ZN4demo4gridEPii: loop #2 is a copy of the loop %inner
; ALL: loop-unroll: @long: loop #0: Limits

define void @_ZN4demo4gridEPii(ptr %p, i32 %n) !dbg !3 {
entry:
    #dbg_value(i32 %n, !7, !DIExpression(), !6)
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.latch ]
  %rows = icmp slt i32 %i, 3
  br i1 %rows, label %inner, label %done
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %columns = icmp slt i32 %j, %n
  br i1 %columns, label %body, label %outer.latch
body:
  store volatile i32 %j, ptr %p
  %j.next = add nsw i32 %j, 1
  br label %inner
outer.latch:
  %i.next = add nsw i32 %i, 1
  br label %outer, !llvm.loop !5
done:
  ret void
}

define void @long(ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 100
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "grid.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "grid", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = distinct !{!5, !6}
!6 = !DILocation(line: 3, column: 5, scope: !3)
!7 = !DILocalVariable(name: "width", arg: 2, scope: !3, file: !1, line: 1)
