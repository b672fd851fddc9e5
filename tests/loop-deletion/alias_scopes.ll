; A scope that is declared in an inner loop stays declared in the outer one when the inner goes.
; RUN: gyre-opt -verify-each -passes='loop(loop-deletion)' %s | FileCheck %s
; RUN: gyre-opt -verify-each -passes='loop(loop-unroll-full)' %s | FileCheck %s

declare void @llvm.experimental.noalias.scope.decl(metadata)

; CHECK: outer:
; CHECK-NOT: phi
; CHECK: @llvm.experimental.noalias.scope.decl(metadata !0)
; CHECK: load i1, ptr %from, !alias.scope !0
define void @nest(ptr %from, ptr %to) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %j = phi i8 [ 0, %outer ], [ %next, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %next = add i8 %j, 1
  %again = icmp ne i8 %next, 2
  br i1 %again, label %inner, label %latch
latch:
  %more = load i1, ptr %from, !alias.scope !0
  store i1 false, ptr %to, !noalias !0
  br i1 %more, label %outer, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
