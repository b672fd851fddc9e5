; A scope declared in the header is one scope in the guard, one in the body and one in the latch.
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s

; CHECK: entry:
; CHECK-NEXT: scope.decl(metadata !2)
; CHECK-NEXT: scope.decl(metadata [[GUARD:![0-9]+]])
; CHECK-NEXT: load i32, ptr %p, !alias.scope [[GUARD]]
; CHECK: body:
; CHECK: scope.decl(metadata !2)
; CHECK-NEXT: store i32 %i, ptr %q, !noalias !2
; CHECK: scope.decl(metadata !2)
; CHECK-NOT: !2
; CHECK-NOT: [[GUARD]]
; CHECK: done.loopexit:

define void @scoped(ptr %p, ptr %q) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %n = load i32, ptr %p, !alias.scope !2
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %q, !noalias !2
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
