; -disable-loop-unrolling spares only pragmas, and -unroll-optsize-threshold lets small code grow.
; RUN: gyre-opt -O2 -disable-loop-unrolling %s | FileCheck %s --check-prefixes=PLAIN,ASKED,SMALL
; RUN: gyre-opt -O2 %s | FileCheck %s --check-prefixes=UNROLLED,ASKED,SMALL
; RUN: gyre-opt -O2 -unroll-optsize-threshold=100 %s | FileCheck %s --check-prefixes=UNROLLED,ASKED,GROWN

; PLAIN-LABEL: @plain(
; PLAIN: call void @use(i8 %i)
; UNROLLED-LABEL: @plain(
; UNROLLED: call void @use(i8 8)
; ASKED-LABEL: @asked(
; ASKED: call void @use(i8 8)
; SMALL-LABEL: @small(
; SMALL: call void @use(i8 %i)
; GROWN-LABEL: @small(
; GROWN: call void @use(i8 8)

declare void @use(i8)

define void @plain() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @asked() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @small() optsize {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
