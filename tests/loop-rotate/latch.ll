; A latch that only steps is folded into its test. One that exits is rotated only to shed a phi.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s

declare void @use(i32)


define void @folds(i32 %n) {
; CHECK-LABEL: define void @folds(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %head ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %more = icmp slt i32 %i, %n
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    br i1 %more, label %head, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  call void @use(i32 %i)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %step, label %done
step:
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define i32 @sheds_a_phi(ptr %p, i32 %n) {
; CHECK-LABEL: define i32 @sheds_a_phi(ptr %p, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %more.guard = icmp slt i32 0, %n
; CHECK-NEXT:    br i1 %more.guard, label %latch.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  latch.preheader:
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %i = phi i32 [ %next, %head ], [ 0, %latch.preheader ]
; CHECK-NEXT:    %v = load volatile i32, ptr %p
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %stop = icmp eq i32 %v, 0
; CHECK-NEXT:    br i1 %stop, label %zero, label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %latch, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    %last.lcssa.ph = phi i32 [ %v, %head ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %last.lcssa = phi i32 [ -1, %entry ], [ %last.lcssa.ph, %done.loopexit ]
; CHECK-NEXT:    ret i32 %last.lcssa
; CHECK-EMPTY:
; CHECK-NEXT:  zero:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %last = phi i32 [ -1, %entry ], [ %v, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %v = load volatile i32, ptr %p
  %next = add i32 %i, 1
  %stop = icmp eq i32 %v, 0
  br i1 %stop, label %zero, label %head
done:
  ret i32 %last
zero:
  ret i32 0
}

define void @already_rotated(ptr %p, i32 %n) {
; CHECK-LABEL: define void @already_rotated(ptr %p, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %more = icmp slt i32 %i, %n
; CHECK-NEXT:    br i1 %more, label %latch, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %stop = load volatile i1, ptr %p
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br i1 %stop, label %done, label %head
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %stop = load volatile i1, ptr %p
  %next = add i32 %i, 1
  br i1 %stop, label %done, label %head
done:
  ret void
}
