; RUN: gyre-opt -S -passes=early-cse %s | FileCheck %s

@flag = global i32 0
@message = global i32 0

declare void @wait(ptr) memory(argmem: readwrite)
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare void @bump(ptr) memory(argmem: readwrite) nosync
declare i8 @llvm.coro.suspend(token, i1)

; A call without `nosync` may see a flag that another thread set after writing the message.
; CHECK-LABEL: @synchronized(
; CHECK: call void @wait
; CHECK-NEXT: %a = load
; CHECK: call i32 @peek
; CHECK-NEXT: %b = load
; CHECK: call void @bump
; CHECK-NOT: load
define i32 @synchronized() {
  store i32 1, ptr @message
  call void @wait(ptr @flag)
  %a = load i32, ptr @message
  %seen = call i32 @peek(ptr @flag)
  %b = load i32, ptr @message
  call void @bump(ptr @flag)
  %c = load i32, ptr @message
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %all = add i32 %abc, %seen
  ret i32 %all
}

; The caller runs on while a coroutine is suspended.
; CHECK-LABEL: @suspended(
; CHECK: %after = load
define i32 @suspended(ptr noalias %p) presplitcoroutine {
  %before = load i32, ptr %p
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  %after = load i32, ptr %p
  %change = sub i32 %after, %before
  ret i32 %change
}

; CHECK-LABEL: @punned(
; CHECK: %again = load
define i32 @punned(ptr %p) {
  store i32 7, ptr %p, !tbaa !3
  store float 2.0, ptr %p, !tbaa !4
  %again = load i32, ptr %p, !tbaa !3
  ret i32 %again
}

; The two domains are one node, so `!noalias` does not cover all of its scopes.
; CHECK-LABEL: @twin_domains(
; CHECK: %again = load
define i8 @twin_domains(ptr %p, ptr %q) {
  store i8 7, ptr %p
  store i8 8, ptr %q, !noalias !{!7}
  %again = load i8, ptr %p, !alias.scope !{!7, !8}
  ret i8 %again
}

!0 = !{!"root"}
!1 = !{!"whole", !0, i64 0}
!2 = !{!"real", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"twin"}
!6 = !{!"twin"}
!7 = !{!"first", !5}
!8 = !{!"second", !6}
