; The test moves to the latch, and its copy guards the loop or folds away.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s

declare void @use(i32)

define i32 @guarded(i32 %n) {
; CHECK-LABEL: define i32 @guarded(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %more.guard = icmp slt i32 0, %n
; CHECK-NEXT:    br i1 %more.guard, label %body.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ 0, %body.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %body, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    %i.lcssa.ph = phi i32 [ %next, %body ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %i.lcssa = phi i32 [ 0, %entry ], [ %i.lcssa.ph, %done.loopexit ]
; CHECK-NEXT:    ret i32 %i.lcssa
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %i
}

define void @always_entered() {
; CHECK-LABEL: define void @always_entered() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ 0, %entry ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, 10
; CHECK-NEXT:    br i1 %more, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 10
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @never_entered() {
; CHECK-LABEL: define void @never_entered() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 0
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @hoists_invariants(i32 %a, i32 %b, ptr %p) {
; CHECK-LABEL: define void @hoists_invariants(i32 %a, i32 %b, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %n = sdiv i32 %a, %b
; CHECK-NEXT:    %v.guard = load i32, ptr %p
; CHECK-NEXT:    %limit.guard = add i32 %n, %v.guard
; CHECK-NEXT:    %more.guard = icmp slt i32 0, %limit.guard
; CHECK-NEXT:    br i1 %more.guard, label %body.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ 0, %body.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    %limit = add i32 %n, %v
; CHECK-NEXT:    %more = icmp slt i32 %next, %limit
; CHECK-NEXT:    br i1 %more, label %body, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = sdiv i32 %a, %b
  %v = load i32, ptr %p
  %limit = add i32 %n, %v
  %more = icmp slt i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define i32 @swaps(i32 %n, i32 %a, i32 %b) {
; CHECK-LABEL: define i32 @swaps(i32 %n, i32 %a, i32 %b) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %more.guard = icmp slt i32 0, %n
; CHECK-NEXT:    br i1 %more.guard, label %body.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ 0, %body.preheader ]
; CHECK-NEXT:    %x = phi i32 [ %y, %body ], [ %a, %body.preheader ]
; CHECK-NEXT:    %y = phi i32 [ %x, %body ], [ %b, %body.preheader ]
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %body, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    %y.lcssa.ph = phi i32 [ %x, %body ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %y.lcssa = phi i32 [ %b, %entry ], [ %y.lcssa.ph, %done.loopexit ]
; CHECK-NEXT:    ret i32 %y.lcssa
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %x = phi i32 [ %a, %entry ], [ %y, %body ]
  %y = phi i32 [ %b, %entry ], [ %x, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %x)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %y
}
