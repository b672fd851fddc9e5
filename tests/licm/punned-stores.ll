; Stores to one address keep their order, whatever `!tbaa` says of their types.
; RUN: gyre-opt -S -passes='loop(licm)' %s | FileCheck %s

; CHECK: loop:
; CHECK: store i64
; CHECK-NEXT: store double
; CHECK: done:
define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  store i64 %i, ptr %p, !tbaa !{!1, !1, i64 0}
  store double 0.5, ptr %p, !tbaa !{!2, !2, i64 0}
  %next = add i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"whole", !0, i64 0}
!2 = !{!"real", !0, i64 0}
