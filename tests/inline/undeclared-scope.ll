; A scope that held for one call of the callee holds for one iteration of the caller's loop.
; RUN: gyre-opt -S -passes=inline %s | FileCheck %s

define void @move(ptr %to, ptr %from) {
  %x = load i8, ptr %from, !alias.scope !0
  store i8 %x, ptr %to, !noalias !0
  ret void
}

; CHECK: loop:
; CHECK-NEXT: phi
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl
; CHECK-NEXT: load
define void @repeat(ptr %first, ptr %from) {
entry:
  br label %loop
loop:
  %to = phi ptr [ %first, %entry ], [ %next, %loop ]
  call void @move(ptr %to, ptr %from)
  %next = getelementptr i8, ptr %to, i64 1
  br label %loop
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
