; The second loop runs the old header at the end of the iteration before, so its accesses lose what held of one iteration.
; RUN: gyre-opt -S -verify-each -passes='loop(loop-split)' %s | FileCheck %s
; RUN: gyre-opt -S -passes='loop(loop-split),simplifycfg,instcombine,loop(indvars),loop-vectorize' %s -o %t.ll
; RUN: gyre-check --function parallel %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.experimental.noalias.scope.decl(metadata)

; CHECK-LABEL: @parallel(
; CHECK: store i32 %t.early, ptr %p.early, !llvm.access.group
; CHECK: store i32 %t, ptr %p{{$}}
define void @parallel(ptr noundef dereferenceable(1024) %a, ptr noalias noundef dereferenceable(1024) %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %t = trunc i64 %i to i32
  store i32 %t, ptr %p, !llvm.access.group !2
  %more = icmp ult i64 %i, 200
  br i1 %more, label %fork, label %done
fork:
  br i1 %first, label %latch, label %late
late:
  %again = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %again, !llvm.access.group !2
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %q, !llvm.access.group !2
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  br label %loop, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @scoped(
; CHECK: store i8 %i.early, ptr %p.early, !noalias
; CHECK: store i8 %i.next, ptr %p{{$}}
define void @scoped(ptr noundef %a) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %p = getelementptr i8, ptr %a, i8 %i
  store i8 %i, ptr %p, !noalias !5
  %more = icmp ult i8 %i, 9
  br i1 %more, label %fork, label %done
fork:
  br i1 %first, label %latch, label %late
late:
  %ahead = getelementptr i8, ptr %p, i8 1
  store i8 0, ptr %ahead, !alias.scope !5
  br label %latch
latch:
  %i.next = add i8 %i, 1
  br label %loop
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
!3 = distinct !{!3}
!4 = distinct !{!4, !3}
!5 = !{!4}
