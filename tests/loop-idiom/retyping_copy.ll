; Types that differ do not make a source and a target disjoint: a store may retype what was just read.
; RUN: gyre-opt -S -passes='loop(loop-idiom)' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @apart_by_type
; CHECK: call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from,
define void @apart_by_type(ptr %from, ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source = getelementptr inbounds i64, ptr %from, i64 %i
  %target = getelementptr inbounds i64, ptr %to, i64 %i
  %x = load i64, ptr %source, !tbaa !3
  store i64 %x, ptr %target, !tbaa !4
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @apart_by_object
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from,
define void @apart_by_object(ptr noalias %from, ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source = getelementptr inbounds i64, ptr %from, i64 %i
  %target = getelementptr inbounds i64, ptr %to, i64 %i
  %x = load i64, ptr %source, !tbaa !3
  store i64 %x, ptr %target, !tbaa !4
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The load would stay, and see what the call has written.
; CHECK-LABEL: @load_is_used
; CHECK-NOT: call
; CHECK: store i64 %x, ptr %target
define i64 @load_is_used(ptr %from, ptr %to, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source = getelementptr inbounds i64, ptr %from, i64 %i
  %target = getelementptr inbounds i64, ptr %to, i64 %i
  %x = load i64, ptr %source, !tbaa !3
  store i64 %x, ptr %target, !tbaa !4
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %x
}

!0 = !{!"root"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"long long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
