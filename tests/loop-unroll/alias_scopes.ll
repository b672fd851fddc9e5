; The load promises nothing about any iteration but the last, which may now be either copy.
; So neither copy keeps the scope that the load names.
; RUN: gyre-opt -passes=loop-unroll -unroll-count=2 %s | FileCheck %s

; CHECK: store i32 1, ptr %at, !alias.scope !3
; CHECK: store i32 1, ptr %at.1, !alias.scope !4
; CHECK: load i32, ptr %q, !noalias !0
define i32 @scope_named_after_the_loop(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %at, !alias.scope !0
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %v = load i32, ptr %q, !noalias !0
  ret i32 %v
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
