; Loops that cannot be counted: an exit test bounds the cursor, or neighbouring checks become one.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=irce %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @fail(i8) noreturn

define void @any_step(ptr noundef %a, i8 noundef %len, i8 noundef %n, i8 noundef %p) {
; CHECK-LABEL: define void @any_step(ptr noundef %a, i8 noundef %len, i8 noundef %n, i8 noundef %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp ult i8 0, %n
; CHECK-NEXT:    %1 = add i8 %n, -1
; CHECK-NEXT:    %2 = icmp ult i8 %1, %len
; CHECK-NEXT:    %3 = and i1 %0, %2
; CHECK-NEXT:    br i1 %3, label %loop.preheader, label %loop.fallback, !prof !0
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %j = phi i8 [ %next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %next = add i8 %j, %p
; CHECK-NEXT:    %more = icmp ult i8 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    %j.lcssa = phi i8 [ %j, %loop ]
; CHECK-NEXT:    store i8 %j.lcssa, ptr %a, align 1
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit1:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  failed.loopexit:
; CHECK-NEXT:    %j.lcssa.ph = phi i8 [ %j.slow, %loop.slow ]
; CHECK-NEXT:    br label %failed
; CHECK-EMPTY:
; CHECK-NEXT:  failed:
; CHECK-NEXT:    %j.lcssa2 = phi i8 [ %j.lcssa.ph, %failed.loopexit ]
; CHECK-NEXT:    call void @fail(i8 %j.lcssa2)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    br label %loop.slow
; CHECK-EMPTY:
; CHECK-NEXT:  loop.slow:
; CHECK-NEXT:    %j.slow = phi i8 [ %next.slow, %body.slow ], [ 0, %loop.fallback ]
; CHECK-NEXT:    %ok.slow = icmp ult i8 %j.slow, %len
; CHECK-NEXT:    br i1 %ok.slow, label %body.slow, label %failed.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  body.slow:
; CHECK-NEXT:    store i8 %j.slow, ptr %a
; CHECK-NEXT:    %next.slow = add i8 %j.slow, %p
; CHECK-NEXT:    %more.slow = icmp ult i8 %next.slow, %n
; CHECK-NEXT:    br i1 %more.slow, label %loop.slow, label %done.loopexit1, !llvm.loop !1
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %j = phi i8 [ 0, %entry ], [ %next, %body ]
  %ok = icmp ult i8 %j, %len
  br i1 %ok, label %body, label %failed
body:
  store i8 %j, ptr %a
  %next = add i8 %j, %p
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
failed:
  call void @fail(i8 %j)
  unreachable
}

; The store between the checks still happens if only the second fails.
define void @loaded(ptr noundef %a, i8 noundef %len) {
; CHECK-LABEL: define void @loaded(ptr noundef %a, i8 noundef %len) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i8 @llvm.usub.sat.i8(i8 %len, i8 1)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = load i8, ptr %a
; CHECK-NEXT:    %ok = icmp ult i8 %i, %len
; CHECK-NEXT:    %1 = icmp ult i8 %i, %0
; CHECK-NEXT:    %2 = freeze i1 %1
; CHECK-NEXT:    br i1 %2, label %loop.checked, label %loop.checked.slow, !prof !3
; CHECK-EMPTY:
; CHECK-NEXT:  loop.checked:
; CHECK-NEXT:    %after = add i8 %i, 1
; CHECK-NEXT:    store i8 %after, ptr %a
; CHECK-NEXT:    %more = icmp ne i8 %after, 9
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  failed:
; CHECK-NEXT:    %index = phi i8 [ %i.lcssa, %loop.checked.slow ], [ %after.slow, %second.slow ]
; CHECK-NEXT:    call void @fail(i8 %index)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  loop.checked.slow:
; CHECK-NEXT:    %i.lcssa = phi i8 [ %i, %loop ]
; CHECK-NEXT:    %ok.lcssa = phi i1 [ %ok, %loop ]
; CHECK-NEXT:    br i1 %ok.lcssa, label %second.slow, label %failed
; CHECK-EMPTY:
; CHECK-NEXT:  second.slow:
; CHECK-NEXT:    %after.slow = add i8 %i.lcssa, 1
; CHECK-NEXT:    store i8 %after.slow, ptr %a
; CHECK-NEXT:    br label %failed
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = load i8, ptr %a
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %failed
second:
  %after = add i8 %i, 1
  store i8 %after, ptr %a
  %ok.after = icmp ult i8 %after, %len
  br i1 %ok.after, label %latch, label %failed
latch:
  %more = icmp ne i8 %after, 9
  br i1 %more, label %loop, label %done
done:
  ret void
failed:
  %index = phi i8 [ %i, %loop ], [ %after, %second ]
  call void @fail(i8 %index)
  unreachable
}

; With a length of 255, the indices 253 and 1 both pass, so no one test would do.
define void @may_wrap(ptr noundef %a, i8 noundef %len) {
; CHECK-LABEL: define void @may_wrap(ptr noundef %a, i8 noundef %len) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = load i8, ptr %a
; CHECK-NEXT:    %ok = icmp ult i8 %i, %len
; CHECK-NEXT:    br i1 %ok, label %second, label %failed
; CHECK-EMPTY:
; CHECK-NEXT:  second:
; CHECK-NEXT:    %after = add i8 %i, 4
; CHECK-NEXT:    store i8 %after, ptr %a
; CHECK-NEXT:    %ok.after = icmp ult i8 %after, %len
; CHECK-NEXT:    br i1 %ok.after, label %latch, label %failed
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %more = icmp ne i8 %after, 9
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  failed:
; CHECK-NEXT:    %i.lcssa = phi i8 [ %i, %loop ], [ %i, %second ]
; CHECK-NEXT:    call void @fail(i8 %i.lcssa)
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = load i8, ptr %a
  %ok = icmp ult i8 %i, %len
  br i1 %ok, label %second, label %failed
second:
  %after = add i8 %i, 4
  store i8 %after, ptr %a
  %ok.after = icmp ult i8 %after, %len
  br i1 %ok.after, label %latch, label %failed
latch:
  %more = icmp ne i8 %after, 9
  br i1 %more, label %loop, label %done
done:
  ret void
failed:
  call void @fail(i8 %i)
  unreachable
}
