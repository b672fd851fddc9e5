; A call that becomes an `invoke` loses its `!tbaa`.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: invoke i32 @g(
; CHECK-NOT: !tbaa

target triple = "x86_64-unknown-linux-gnu"

declare i32 @g(ptr)
declare i32 @p(...)
define i32 @f(ptr %a){ %r = call i32 @g(ptr %a), !tbaa !0
ret i32 %r}
define i32 @m(ptr %a) personality ptr @p { %r = invoke i32 @f(ptr %a) to label %o unwind label %l
o: ret i32 %r
l: %e = landingpad {ptr,i32} cleanup
ret i32 0}
!0=!{!1,!1,i64 0}
!1=!{!"int",!2,i64 0}
!2=!{!"root"}
