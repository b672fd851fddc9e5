; The inner loop ends long before its overflow check could fail. That exit's count is 13, or 29 once
; the counter is known to fit four bits. Both are true, and -verify-scev takes neither to be stale.
; RUN: gyre-opt -verify-each -verify-scev -passes=irce -pass-remarks=irce -disable-output %s 2>&1 | FileCheck %s

; CHECK: checks decided before the loop: 3

declare void @fail() noreturn

define void @short_rows(ptr noundef %out, i5 noundef %n, i5 %len) {
entry:
  br label %outer
outer:
  %i = phi i5 [ 0, %entry ], [ %i.next, %next ]
  br label %inner
inner:
  %j = phi i5 [ 0, %outer ], [ %j.next, %latch ]
  %is.later = icmp ne i5 %j, 0
  br i1 %is.later, label %guarded, label %sum
guarded:
  %has.j = icmp ult i5 %j, %len
  br i1 %has.j, label %sum, label %failed
sum:
  %low = trunc i5 %j to i4
  %wide = sext i4 %low to i5
  %pair = call { i5, i1 } @llvm.uadd.with.overflow.i5(i5 %wide, i5 3)
  %wraps = extractvalue { i5, i1 } %pair, 1
  br i1 %wraps, label %failed, label %mirror
mirror:
  %back = sub i5 %n, %j
  %has.back = icmp ult i5 %back, %len
  br i1 %has.back, label %latch, label %failed
latch:
  store i5 %j, ptr %out
  %j.next = add i5 %j, 1
  %more = icmp ule i5 %j.next, %i
  br i1 %more, label %inner, label %next
next:
  %i.next = add i5 %i, 1
  %again = icmp ult i5 %i.next, 2
  br i1 %again, label %outer, label %done
done:
  ret void
failed:
  call void @fail()
  unreachable
}
