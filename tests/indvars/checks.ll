; Checks that the counter decides go. The others stay, or are made once.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='indvars' %s | FileCheck %s

declare void @use(i32)

define void @within(i32 %n) {
; CHECK-LABEL: define void @within(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %enter = icmp ne i32 %n, 0
; CHECK-NEXT:    br i1 %enter, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %latch ], [ 0, %loop.preheader ]
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i32 %i, %n
  br i1 %ok, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @use(i32 -1)
  ret void
done:
  ret void
}

define void @unrelated(i32 %n, i32 %len) {
; CHECK-LABEL: define void @unrelated(i32 %n, i32 %len) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %enter = icmp ne i32 %n, 0
; CHECK-NEXT:    br i1 %enter, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %latch ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %ok = icmp ne i32 %i, %len
; CHECK-NEXT:    br i1 %ok, label %latch, label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    call void @use(i32 -1)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i32 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @use(i32 -1)
  ret void
done:
  ret void
}

define void @only_at_first(i32 %n, i32 %floor) {
; CHECK-LABEL: define void @only_at_first(i32 %n, i32 %floor) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %enter = icmp ne i32 %n, 0
; CHECK-NEXT:    br i1 %enter, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    %0 = icmp uge i32 0, %floor
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %latch ], [ 0, %loop.preheader ]
; CHECK-NEXT:    br i1 %0, label %latch, label %fail
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    call void @use(i32 -1)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp uge i32 %i, %floor
  br i1 %ok, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @use(i32 -1)
  ret void
done:
  ret void
}

define void @lagging(i32 %n, ptr %p) {
; CHECK-LABEL: define void @lagging(i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %enter = icmp ne i32 %n, 0
; CHECK-NEXT:    br i1 %enter, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %latch ], [ 0, %loop.preheader ]
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %keep = load volatile i1, ptr %p
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %kept = phi i32 [ 0, %entry ], [ %kept.next, %latch ]
  %ok = icmp ult i32 %kept, %n
  br i1 %ok, label %latch, label %fail
latch:
  call void @use(i32 %i)
  %keep = load volatile i1, ptr %p
  %one.more = add i32 %kept, 1
  %kept.next = select i1 %keep, i32 %one.more, i32 %kept
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @use(i32 -1)
  ret void
done:
  ret void
}

define void @arithmetic(i32 %n) {
; CHECK-LABEL: define void @arithmetic(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %enter = icmp sgt i32 %n, 0
; CHECK-NEXT:    br i1 %enter, label %loop.preheader, label %skip
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %half = udiv i32 %i, 2
; CHECK-NEXT:    call void @use(i32 %half)
; CHECK-NEXT:    %flag = zext i1 false to i32
; CHECK-NEXT:    call void @use(i32 %flag)
; CHECK-NEXT:    %next = add nuw nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  skip:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = srem i32 %i, %n
  %half = sdiv i32 %rest, 2
  call void @use(i32 %half)
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 1)
  %carry = extractvalue { i32, i1 } %pair, 1
  %flag = zext i1 %carry to i32
  call void @use(i32 %flag)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}
