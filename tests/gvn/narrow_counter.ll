; RUN: gyre-opt -S -passes=gvn %s | FileCheck %s
; What one iteration stored at `a[j]` is `a[j - 1]` in the next, if both extend `j` alike.
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: @same_extension(
; CHECK: loop:
; CHECK: phi double {{.*}}%half
; CHECK-NOT: load
; CHECK: ret void
define void @same_extension(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 1, %entry ], [ %next, %loop ]
  %before = add nsw i32 %j, -1
  %before.wide = sext i32 %before to i64
  %from = getelementptr inbounds double, ptr %a, i64 %before.wide
  %x = load double, ptr %from
  %half = fmul double %x, 5.000000e-01
  %j.wide = zext nneg i32 %j to i64
  %to = getelementptr inbounds double, ptr %a, i64 %j.wide
  store double %half, ptr %to
  %next = add nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @other_extension(
; CHECK: loop:
; CHECK: %x = load double
define void @other_extension(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 1, %entry ], [ %next, %loop ]
  %before = add nsw i32 %j, -1
  %before.wide = sext i32 %before to i64
  %from = getelementptr inbounds double, ptr %a, i64 %before.wide
  %x = load double, ptr %from
  %half = fmul double %x, 5.000000e-01
  %j.wide = zext i32 %j to i64
  %to = getelementptr inbounds double, ptr %a, i64 %j.wide
  store double %half, ptr %to
  %next = add nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
