; The cause of an unknown count is that of the test which has none, and an exit that only fails is not counted.
; RUN: gyre-opt --explain -disable-output %s 2>&1 | FileCheck %s --match-full-lines

declare void @abort() noreturn

; CHECK-LABEL: @checked
; CHECK-NEXT: loop %loop: runs %n / 4 times
define void @checked(ptr %p, i64 %n) {
entry:
  %any = icmp uge i64 %n, 4
  br i1 %any, label %loop, label %done
loop:
  %left = phi i64 [ %n, %entry ], [ %next, %latch ]
  %valid = load volatile i1, ptr %p
  br i1 %valid, label %latch, label %fail
latch:
  %next = sub nuw i64 %left, 4
  %more = icmp uge i64 %next, 4
  br i1 %more, label %loop, label %done
fail:
  call void @abort()
  unreachable
done:
  ret void
}

; CHECK-LABEL: @upper_triangle
; CHECK-NEXT: loop %outer: runs 10 times
; CHECK-NEXT: loop %inner: runs 10 - %i times
define void @upper_triangle() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %j.more = icmp ne i32 %j.next, 10
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %i.more = icmp ne i32 %i.next, 10
  br i1 %i.more, label %outer, label %done
done:
  ret void
}

; The load is nearer to the branch, but the test before it has no count either.
; CHECK-LABEL: @first_open_test
; CHECK-NEXT: loop %loop: trip count unknown: the exit in %loop tests a function of the counter that has no fixed step
define void @first_open_test(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %square = mul i32 %i, %i
  %small = icmp ult i32 %square, %n
  %flag = load volatile i1, ptr %p
  %more = select i1 %small, i1 %flag, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @cursor_in_memory
; CHECK-NEXT: loop %loop: trip count unknown: an exit depends on a value in %loop, which the loop changes in memory
define void @cursor_in_memory(ptr %cursor, i32 %n) {
entry:
  br label %loop
loop:
  %at = load i32, ptr %cursor
  %next = add i32 %at, 1
  store i32 %next, ptr %cursor
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @skips
; CHECK-NEXT: loop %outer: trip count unknown: the exit in %latch tests a value that an inner loop computes
define void @skips(ptr %p, i32 %n) {
entry:
  br label %outer
outer:
  %start = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %start, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %blank = load volatile i1, ptr %p
  br i1 %blank, label %inner, label %latch
latch:
  %more = icmp ult i32 %j.next, %n
  br i1 %more, label %outer, label %done
done:
  ret void
}
