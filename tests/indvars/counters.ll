; Equal counters merge without spreading poison, and exact float counters become integers.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='indvars' %s | FileCheck %s

declare void @use(i32)

declare void @show(float)

define void @twins(i32 %a, ptr %p) {
; CHECK-LABEL: define void @twins(i32 %a, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %a, %entry ], [ %next, %loop ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    store i32 %i, ptr %p
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = load volatile i1, ptr %p
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ %a, %entry ], [ %next, %loop ]
  %j = phi i32 [ %a, %entry ], [ %j.next, %loop ]
  call void @use(i32 %j)
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %j.next = add i32 %j, 1
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @exact() {
; CHECK-LABEL: define void @exact() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i.int = phi i32 [ 0, %entry ], [ %0, %loop ]
; CHECK-NEXT:    %i = sitofp i32 %i.int to float
; CHECK-NEXT:    call void @show(float %i)
; CHECK-NEXT:    %0 = add nuw nsw i32 %i.int, 2
; CHECK-NEXT:    %1 = icmp slt i32 %i.int, 7
; CHECK-NEXT:    br i1 %1, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi float [ 0.0, %entry ], [ %next, %loop ]
  call void @show(float %i)
  %next = fadd float %i, 2.0
  %more = fcmp olt float %next, 9.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @inexact() {
; CHECK-LABEL: define void @inexact() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi float [ 0x416FFFFFC0000000, %entry ], [ %next, %loop ]
; CHECK-NEXT:    call void @show(float %i)
; CHECK-NEXT:    %next = fadd float %i, 1.000000e+00
; CHECK-NEXT:    %more = fcmp ole float %next, 0x4170000000000000
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi float [ 16777214.0, %entry ], [ %next, %loop ]
  call void @show(float %i)
  %next = fadd float %i, 1.0
  %more = fcmp ole float %next, 16777216.0
  br i1 %more, label %loop, label %done
done:
  ret void
}
