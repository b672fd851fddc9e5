; Peeling at either end settles a comparison of a counter.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-peel %s | FileCheck %s

declare void @use(i32)

define void @first(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @first(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    %more.peel = icmp slt i32 1, %n
; CHECK-NEXT:    br i1 %more.peel, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 1, %loop.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %test = icmp eq i32 %i, 0
  %value = select i1 %test, i32 %x, i32 %i
  call void @use(i32 %value)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @symbolic_start(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @symbolic_start(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %second = add nsw i32 %x, 2
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    %next.peel = add nsw i32 %x, 1
; CHECK-NEXT:    %more.peel = icmp slt i32 %next.peel, %n
; CHECK-NEXT:    br i1 %more.peel, label %loop.peel, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.peel:
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    %next.peel1 = add nsw i32 %x, 2
; CHECK-NEXT:    %more.peel2 = icmp slt i32 %next.peel1, %n
; CHECK-NEXT:    br i1 %more.peel2, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ %next.peel1, %loop.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %second = add nsw i32 %x, 2
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %test = icmp sgt i32 %second, %i
  %value = select i1 %test, i32 %x, i32 %i
  call void @use(i32 %value)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @falling_minimum(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @falling_minimum(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 9)
; CHECK-NEXT:    %more.peel = icmp sgt i32 9, %n
; CHECK-NEXT:    br i1 %more.peel, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 9, %loop.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add nsw i32 %i, -1
; CHECK-NEXT:    %more = icmp sgt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit, !llvm.loop !4
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 10, %entry ], [ %next, %loop ]
  %value = call i32 @llvm.smin.i32(i32 %i, i32 9)
  call void @use(i32 %value)
  %next = add nsw i32 %i, -1
  %more = icmp sgt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @may_wrap(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @may_wrap(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %test = icmp slt i32 %i, 2
; CHECK-NEXT:    %value = select i1 %test, i32 %x, i32 %i
; CHECK-NEXT:    call void @use(i32 %value)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %test = icmp slt i32 %i, 2
  %value = select i1 %test, i32 %x, i32 %i
  call void @use(i32 %value)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @last(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @last(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %end = add i32 %n, -1
; CHECK-NEXT:    %0 = icmp ne i32 %end, 0
; CHECK-NEXT:    br i1 %0, label %loop.early.preheader, label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early.preheader:
; CHECK-NEXT:    br label %loop.early
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early:
; CHECK-NEXT:    %i.early = phi i32 [ %next.early, %loop.early ], [ 0, %loop.early.preheader ]
; CHECK-NEXT:    %left = phi i32 [ %left.next, %loop.early ], [ %end, %loop.early.preheader ]
; CHECK-NEXT:    call void @use(i32 %i.early)
; CHECK-NEXT:    %next.early = add i32 %i.early, 1
; CHECK-NEXT:    %left.next = add i32 %left, -1
; CHECK-NEXT:    %more = icmp ne i32 %left.next, 0
; CHECK-NEXT:    br i1 %more, label %loop.early, label %loop.early.end, !llvm.loop !6
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early.end:
; CHECK-NEXT:    %next.early.lcssa = phi i32 [ %next.early, %loop.early ]
; CHECK-NEXT:    br label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    %i.ph = phi i32 [ 0, %entry ], [ %next.early.lcssa, %loop.early.end ]
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %end = add i32 %n, -1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %test = icmp eq i32 %i, %end
  %value = select i1 %test, i32 %x, i32 %i
  call void @use(i32 %value)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @all_but_last(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @all_but_last(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %end = add i32 %n, -1
; CHECK-NEXT:    %0 = icmp ne i32 %end, 0
; CHECK-NEXT:    br i1 %0, label %loop.early.preheader, label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early.preheader:
; CHECK-NEXT:    br label %loop.early
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early:
; CHECK-NEXT:    %i.early = phi i32 [ %next.early, %loop.early ], [ 0, %loop.early.preheader ]
; CHECK-NEXT:    %left = phi i32 [ %left.next, %loop.early ], [ %end, %loop.early.preheader ]
; CHECK-NEXT:    call void @use(i32 %x)
; CHECK-NEXT:    %next.early = add nuw i32 %i.early, 1
; CHECK-NEXT:    %left.next = add i32 %left, -1
; CHECK-NEXT:    %more = icmp ne i32 %left.next, 0
; CHECK-NEXT:    br i1 %more, label %loop.early, label %loop.early.end, !llvm.loop !8
; CHECK-EMPTY:
; CHECK-NEXT:  loop.early.end:
; CHECK-NEXT:    %next.early.lcssa = phi i32 [ %next.early, %loop.early ]
; CHECK-NEXT:    br label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    %i.ph = phi i32 [ 0, %entry ], [ %next.early.lcssa, %loop.early.end ]
; CHECK-NEXT:    call void @use(i32 %i.ph)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %end = add i32 %n, -1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %test = icmp ult i32 %i, %end
  %value = select i1 %test, i32 %x, i32 %i
  call void @use(i32 %value)
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
