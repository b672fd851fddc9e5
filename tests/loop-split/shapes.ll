; Loops whose state changes once, and loops that refill a cursor.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-split),simplifycfg<no-speculate-blocks>' %s | FileCheck %s

declare void @work(i8)
declare i8 @fetch()

; Once the first range is spent, it stays so.
define void @two_ranges(i8 %first, i8 %second) {
; CHECK-LABEL: define void @two_ranges(i8 %first, i8 %second) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head.early
; CHECK-EMPTY:
; CHECK-NEXT:  head.early:
; CHECK-NEXT:    %a.early = phi i8 [ %a.less.early, %front.early ], [ %first, %entry ]
; CHECK-NEXT:    %spent.early = icmp eq i8 %a.early, 0
; CHECK-NEXT:    br i1 %spent.early, label %rest.late.preheader, label %front.early
; CHECK-EMPTY:
; CHECK-NEXT:  front.early:
; CHECK-NEXT:    %a.less.early = add i8 %a.early, -1
; CHECK-NEXT:    call void @work(i8 %a.early)
; CHECK-NEXT:    br label %head.early, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  rest.late.preheader:
; CHECK-NEXT:    br label %rest.late
; CHECK-EMPTY:
; CHECK-NEXT:  rest.late:
; CHECK-NEXT:    %b = phi i8 [ %b.less, %body ], [ %second, %rest.late.preheader ]
; CHECK-NEXT:    %b.less = add i8 %b, -1
; CHECK-NEXT:    %end = icmp eq i8 %b, 0
; CHECK-NEXT:    br i1 %end, label %done, label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    call void @work(i8 %b)
; CHECK-NEXT:    br label %rest.late, !llvm.loop !1
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %a = phi i8 [ %first, %entry ], [ %a.next, %body ]
  %b = phi i8 [ %second, %entry ], [ %b.next, %body ]
  %spent = icmp eq i8 %a, 0
  br i1 %spent, label %rest, label %front
front:
  %a.less = add i8 %a, -1
  br label %body
rest:
  %b.less = add i8 %b, -1
  %end = icmp eq i8 %b, 0
  br i1 %end, label %done, label %body
body:
  %item = phi i8 [ %a, %front ], [ %b, %rest ]
  %a.next = phi i8 [ %a.less, %front ], [ %a, %rest ]
  %b.next = phi i8 [ %b, %front ], [ %b.less, %rest ]
  call void @work(i8 %item)
  br label %head
done:
  ret void
}

; The second range hands back to the first, so the state changes more than once.
define void @alternating(i8 %first, i8 %second) {
; CHECK-LABEL: define void @alternating(i8 %first, i8 %second) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %a = phi i8 [ %first, %entry ], [ %a.next, %body ]
; CHECK-NEXT:    %b = phi i8 [ %second, %entry ], [ %b.next, %body ]
; CHECK-NEXT:    %spent = icmp eq i8 %a, 0
; CHECK-NEXT:    br i1 %spent, label %rest, label %front
; CHECK-EMPTY:
; CHECK-NEXT:  front:
; CHECK-NEXT:    %a.less = add i8 %a, -1
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  rest:
; CHECK-NEXT:    %b.less = add i8 %b, -1
; CHECK-NEXT:    %end = icmp eq i8 %b, 0
; CHECK-NEXT:    br i1 %end, label %done, label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %a.next = phi i8 [ %a.less, %front ], [ %b.less, %rest ]
; CHECK-NEXT:    %b.next = phi i8 [ %b, %front ], [ %b.less, %rest ]
; CHECK-NEXT:    call void @work(i8 %a)
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %a = phi i8 [ %first, %entry ], [ %a.next, %body ]
  %b = phi i8 [ %second, %entry ], [ %b.next, %body ]
  %spent = icmp eq i8 %a, 0
  br i1 %spent, label %rest, label %front
front:
  %a.less = add i8 %a, -1
  br label %body
rest:
  %b.less = add i8 %b, -1
  %end = icmp eq i8 %b, 0
  br i1 %end, label %done, label %body
body:
  %a.next = phi i8 [ %a.less, %front ], [ %b.less, %rest ]
  %b.next = phi i8 [ %b, %front ], [ %b.less, %rest ]
  call void @work(i8 %a)
  br label %head
done:
  ret void
}

define void @default_once(i8 %given, i8 %default, i8 %n) {
; CHECK-LABEL: define void @default_once(i8 %given, i8 %default, i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp slt i8 %given, 0
; CHECK-NEXT:    %new = select i1 %0, i8 %default, i8 %given
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    call void @work(i8 %new)
; CHECK-NEXT:    %next = add i8 %i, 1
; CHECK-NEXT:    %more = icmp ult i8 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old = phi i8 [ %given, %entry ], [ %new, %loop ]
  %unset = icmp slt i8 %old, 0
  %new = select i1 %unset, i8 %default, i8 %old
  call void @work(i8 %new)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @refilled(i8 %rows) {
; CHECK-LABEL: define void @refilled(i8 %rows) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %poll
; CHECK-EMPTY:
; CHECK-NEXT:  poll:
; CHECK-NEXT:    %row = phi i8 [ %rows, %entry ], [ %row.less, %refill ]
; CHECK-NEXT:    %left = phi i8 [ 0, %entry ], [ %length, %refill ]
; CHECK-NEXT:    %dry = icmp eq i8 %left, 0
; CHECK-NEXT:    br i1 %dry, label %ask, label %body.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  ask:
; CHECK-NEXT:    %finished = icmp eq i8 %row, 0
; CHECK-NEXT:    br i1 %finished, label %done, label %refill
; CHECK-EMPTY:
; CHECK-NEXT:  refill:
; CHECK-NEXT:    %row.less = add i8 %row, -1
; CHECK-NEXT:    %length = call i8 @fetch()
; CHECK-NEXT:    br label %poll, !llvm.loop !4
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %left.lcssa = phi i8 [ %left.less, %body ], [ %left, %body.preheader ]
; CHECK-NEXT:    %left.less = add i8 %left.lcssa, -1
; CHECK-NEXT:    call void @work(i8 %left.lcssa)
; CHECK-NEXT:    %dry.step = icmp eq i8 %left.less, 0
; CHECK-NEXT:    br i1 %dry.step, label %ask, label %body, !llvm.loop !5
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %next
next:
  %row.outer = phi i8 [ %rows, %entry ], [ %row, %body ]
  %left.outer = phi i8 [ 0, %entry ], [ %left.less, %body ]
  br label %poll
poll:
  %row = phi i8 [ %row.outer, %next ], [ %row.less, %refill ]
  %left = phi i8 [ %left.outer, %next ], [ %length, %refill ]
  %dry = icmp eq i8 %left, 0
  br i1 %dry, label %ask, label %body
ask:
  %finished = icmp eq i8 %row, 0
  br i1 %finished, label %done, label %refill
refill:
  %row.less = add i8 %row, -1
  %length = call i8 @fetch()
  br label %poll
body:
  %left.less = add i8 %left, -1
  call void @work(i8 %left)
  br label %next
done:
  ret void
}
