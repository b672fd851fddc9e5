; --explain=all says which pass removed a loop, and why.
; RUN: gyre-opt -passes='simplifycfg,loop(loop-rotate,indvars,loop-deletion),simplifycfg' --explain=all -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK: @triangle
; CHECK: + indvars: {{.*}}exits decided before the loop: 1
; CHECK: = no loop is left: indvars removed it, since it no longer needs to repeat
define i64 @triangle(i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i64 [ 0, %entry ], [ %total, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %total = add nsw i64 %sum, %i
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret i64 %sum
}

; CHECK: @once
; CHECK: = no loop is left: simplifycfg removed it, since it is never entered or never repeats
define void @once(ptr %p) {
entry:
  br label %loop
loop:
  store volatile i8 0, ptr %p
  br i1 false, label %loop, label %done
done:
  ret void
}

; CHECK: @beyond
; CHECK: loop %first: {{.*}}
; CHECK: loop %second: {{.*}}
; CHECK: = no loop is left: it went with a change to another loop
define void @beyond(ptr %p) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is.past = icmp ugt i32 %i, 500
  br i1 %is.past, label %second, label %latch
latch:
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %first, label %done
second:
  %again = load volatile i1, ptr %p
  br i1 %again, label %second, label %done
done:
  ret void
}

; CHECK: @unentered
; CHECK: + loop-rotate: rotated, {{.*}}; removed the loop, since the guard shows that it never repeats
; CHECK: = no loop is left: loop-rotate removed it
define void @unentered(ptr %p) {
entry:
  br label %head
head:
  %goes.on = phi i1 [ false, %entry ], [ true, %body ]
  br i1 %goes.on, label %body, label %done
body:
  store volatile i8 0, ptr %p
  br label %head
done:
  ret void
}
