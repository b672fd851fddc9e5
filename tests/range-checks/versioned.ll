; The loop loses its checks, and a marked copy keeps them. Neighbouring checks share one test.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=irce %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @fail(i64) noreturn

define void @forwards(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-LABEL: define void @forwards(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i64 @llvm.umax.i64(i64 %n, i64 1)
; CHECK-NEXT:    %1 = add i64 %0, -1
; CHECK-NEXT:    %2 = icmp ult i64 %1, %len
; CHECK-NEXT:    br i1 %2, label %loop.preheader, label %loop.fallback, !prof !0
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ %i.next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %at = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 1, ptr %at
; CHECK-NEXT:    %i.next = add nuw i64 %i, 1
; CHECK-NEXT:    %more = icmp ult i64 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  fail.loopexit:
; CHECK-NEXT:    %i.lcssa.ph = phi i64 [ %i.slow, %loop.slow ]
; CHECK-NEXT:    br label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    %i.lcssa = phi i64 [ %i.lcssa.ph, %fail.loopexit ]
; CHECK-NEXT:    call void @fail(i64 %i.lcssa)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit1:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    br label %loop.slow
; CHECK-EMPTY:
; CHECK-NEXT:  loop.slow:
; CHECK-NEXT:    %i.slow = phi i64 [ %i.next.slow, %latch.slow ], [ 0, %loop.fallback ]
; CHECK-NEXT:    %ok.slow = icmp ult i64 %i.slow, %len
; CHECK-NEXT:    br i1 %ok.slow, label %latch.slow, label %fail.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  latch.slow:
; CHECK-NEXT:    %at.slow = getelementptr i32, ptr %a, i64 %i.slow
; CHECK-NEXT:    store i32 1, ptr %at.slow
; CHECK-NEXT:    %i.next.slow = add nuw i64 %i.slow, 1
; CHECK-NEXT:    %more.slow = icmp ult i64 %i.next.slow, %n
; CHECK-NEXT:    br i1 %more.slow, label %loop.slow, label %done.loopexit1, !llvm.loop !1
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

define void @backwards(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-LABEL: define void @backwards(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp ult i64 %n, %len
; CHECK-NEXT:    br i1 %0, label %loop.preheader, label %loop.fallback, !prof !3
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ %i.next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %at = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 1, ptr %at
; CHECK-NEXT:    %i.next = add nuw i64 %i, 1
; CHECK-NEXT:    %more = icmp ult i64 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  fail.loopexit:
; CHECK-NEXT:    %i.lcssa.ph = phi i64 [ %i.slow, %loop.slow ]
; CHECK-NEXT:    br label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    %i.lcssa = phi i64 [ %i.lcssa.ph, %fail.loopexit ]
; CHECK-NEXT:    call void @fail(i64 %i.lcssa)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit1:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    br label %loop.slow
; CHECK-EMPTY:
; CHECK-NEXT:  loop.slow:
; CHECK-NEXT:    %i.slow = phi i64 [ %i.next.slow, %latch.slow ], [ 0, %loop.fallback ]
; CHECK-NEXT:    %back.slow = sub i64 %n, %i.slow
; CHECK-NEXT:    %ok.slow = icmp ult i64 %back.slow, %len
; CHECK-NEXT:    br i1 %ok.slow, label %latch.slow, label %fail.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  latch.slow:
; CHECK-NEXT:    %at.slow = getelementptr i32, ptr %a, i64 %i.slow
; CHECK-NEXT:    store i32 1, ptr %at.slow
; CHECK-NEXT:    %i.next.slow = add nuw i64 %i.slow, 1
; CHECK-NEXT:    %more.slow = icmp ult i64 %i.next.slow, %n
; CHECK-NEXT:    br i1 %more.slow, label %loop.slow, label %done.loopexit1, !llvm.loop !4
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %back = sub i64 %n, %i
  %ok = icmp ult i64 %back, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

define void @neighbours(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-LABEL: define void @neighbours(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i64 @llvm.umax.i64(i64 %n, i64 1)
; CHECK-NEXT:    %1 = add i64 %0, 1
; CHECK-NEXT:    %2 = icmp ule i64 2, %1
; CHECK-NEXT:    %3 = icmp ult i64 %1, %len
; CHECK-NEXT:    %4 = and i1 %2, %3
; CHECK-NEXT:    br i1 %4, label %loop.preheader, label %loop.fallback, !prof !6
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ %i.next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %at = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 1, ptr %at
; CHECK-NEXT:    %i.next = add nuw i64 %i, 1
; CHECK-NEXT:    %more = icmp ult i64 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  fail.loopexit:
; CHECK-NEXT:    %i.lcssa.ph = phi i64 [ %i.slow, %loop.slow ], [ %i.slow, %second.slow ]
; CHECK-NEXT:    br label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    %i.lcssa = phi i64 [ %i.lcssa.ph, %fail.loopexit ]
; CHECK-NEXT:    call void @fail(i64 %i.lcssa)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit1:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    br label %loop.slow
; CHECK-EMPTY:
; CHECK-NEXT:  loop.slow:
; CHECK-NEXT:    %i.slow = phi i64 [ %i.next.slow, %latch.slow ], [ 0, %loop.fallback ]
; CHECK-NEXT:    %first.slow = icmp ult i64 %i.slow, %len
; CHECK-NEXT:    br i1 %first.slow, label %second.slow, label %fail.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  second.slow:
; CHECK-NEXT:    %after.slow = add i64 %i.slow, 2
; CHECK-NEXT:    %ok.slow = icmp ult i64 %after.slow, %len
; CHECK-NEXT:    br i1 %ok.slow, label %latch.slow, label %fail.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  latch.slow:
; CHECK-NEXT:    %at.slow = getelementptr i32, ptr %a, i64 %i.slow
; CHECK-NEXT:    store i32 1, ptr %at.slow
; CHECK-NEXT:    %i.next.slow = add nuw i64 %i.slow, 1
; CHECK-NEXT:    %more.slow = icmp ult i64 %i.next.slow, %n
; CHECK-NEXT:    br i1 %more.slow, label %loop.slow, label %done.loopexit1, !llvm.loop !7
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %first = icmp ult i64 %i, %len
  br i1 %first, label %second, label %fail
second:
  %after = add i64 %i, 2
  %ok = icmp ult i64 %after, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

define void @search(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-LABEL: define void @search(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i64 @llvm.umax.i64(i64 %n, i64 1)
; CHECK-NEXT:    %1 = add i64 %0, -1
; CHECK-NEXT:    %2 = call i64 @llvm.umin.i64(i64 %1, i64 %len)
; CHECK-NEXT:    %3 = icmp ne i64 %2, 0
; CHECK-NEXT:    %4 = add i64 %2, 0
; CHECK-NEXT:    br i1 %3, label %loop.safe.preheader, label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.safe.preheader:
; CHECK-NEXT:    br label %loop.safe
; CHECK-EMPTY:
; CHECK-NEXT:  loop.safe:
; CHECK-NEXT:    %i.safe = phi i64 [ %i.next.safe, %latch.safe ], [ 0, %loop.safe.preheader ]
; CHECK-NEXT:    %tally = phi i64 [ %tally.next, %latch.safe ], [ 0, %loop.safe.preheader ]
; CHECK-NEXT:    %key.safe = load i32, ptr %a
; CHECK-NEXT:    %found.safe = icmp eq i32 %key.safe, 1
; CHECK-NEXT:    br i1 %found.safe, label %done.loopexit2, label %check.safe
; CHECK-EMPTY:
; CHECK-NEXT:  check.safe:
; CHECK-NEXT:    br label %latch.safe
; CHECK-EMPTY:
; CHECK-NEXT:  latch.safe:
; CHECK-NEXT:    %at.safe = getelementptr i32, ptr %a, i64 %i.safe
; CHECK-NEXT:    store i32 1, ptr %at.safe
; CHECK-NEXT:    %i.next.safe = add nuw i64 %i.safe, 1
; CHECK-NEXT:    %tally.next = add i64 %tally, 1
; CHECK-NEXT:    %more1 = icmp ult i64 %tally.next, %4
; CHECK-NEXT:    br i1 %more1, label %loop.safe, label %loop.safe.end
; CHECK-EMPTY:
; CHECK-NEXT:  loop.safe.end:
; CHECK-NEXT:    %i.next.safe.lcssa = phi i64 [ %i.next.safe, %latch.safe ]
; CHECK-NEXT:    br label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    %i.ph = phi i64 [ 0, %entry ], [ %i.next.safe.lcssa, %loop.safe.end ]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ %i.next, %latch ], [ %i.ph, %loop.preheader ]
; CHECK-NEXT:    %ok = icmp ult i64 %i, %len
; CHECK-NEXT:    %key = load i32, ptr %a
; CHECK-NEXT:    %found = icmp eq i32 %key, 1
; CHECK-NEXT:    br i1 %found, label %done.loopexit, label %check
; CHECK-EMPTY:
; CHECK-NEXT:  check:
; CHECK-NEXT:    br i1 %ok, label %latch, label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %at = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 1, ptr %at
; CHECK-NEXT:    %i.next = add nuw i64 %i, 1
; CHECK-NEXT:    %more = icmp ult i64 %i.next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit, !llvm.loop !9
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    %i.lcssa = phi i64 [ %i, %check ]
; CHECK-NEXT:    call void @fail(i64 %i.lcssa)
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit2:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  %key = load i32, ptr %a
  %found = icmp eq i32 %key, 1
  br i1 %found, label %done, label %check
check:
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}
