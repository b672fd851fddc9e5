; Joins are looked for only under a write that dominates all accesses. Those that a load sees still get phis.
; RUN: gyre-opt -S -verify-each -passes=mem2reg %s -o out.ll
; RUN: FileCheck %s < out.ll
; RUN: gyre-check %s out.ll

; CHECK-LABEL: define i32 @dominated(
; CHECK-NOT: phi
; CHECK: join:
; CHECK-NEXT: [[X:%.+]] = phi i32 {{.*}}[ 2, %set ]
; CHECK-NOT: phi
; CHECK: icmp eq i32 [[X]], %n
; CHECK-NOT: phi
; CHECK: ret i32 0
define i32 @dominated(i1 %c, i32 %n) {
entry:
  %x = alloca i32
  br label %scope
scope:
  store i32 1, ptr %x
  br i1 %c, label %set, label %join
set:
  store i32 2, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  %again = icmp eq i32 %v, %n
  br i1 %again, label %scope, label %exit
exit:
  ret i32 0
}

; The first access dominates the others, but reads what the last iteration left.
; CHECK-LABEL: define i32 @read_first(
; CHECK: loop:
; CHECK: phi i32 {{.*}}[ %next, %loop ]
; CHECK: ret i32 %next
define i32 @read_first(i32 %n) {
entry:
  %x = alloca i32
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %v = load i32, ptr %x
  %old = select i1 %first, i32 0, i32 %v
  %next = add i32 %old, 1
  store i32 %next, ptr %x
  %again = icmp ult i32 %next, 5
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}

; CHECK-LABEL: define i32 @read_outside(
; CHECK: [[X:%.+]] = phi i32 {{.*}}[ %n, %left ]
; CHECK-NEXT: ret i32 [[X]]
define i32 @read_outside(i1 %c, i32 %n) {
entry:
  %x = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 %n, ptr %x
  br label %join
right:
  store i32 2, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}
