; Peeling makes a phi invariant, or an ordinary counter.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-peel %s | FileCheck %s
; RUN: gyre-opt -passes=loop-peel,loop-peel %s | FileCheck %s

declare void @use(i32)

define void @two_deep(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @two_deep(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    %more.peel = icmp slt i32 1, %n
; CHECK-NEXT:    br i1 %more.peel, label %loop.peel, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.peel:
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    %more.peel1 = icmp slt i32 2, %n
; CHECK-NEXT:    br i1 %more.peel1, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 2, %loop.preheader ]
; CHECK-NEXT:    call void @use(i32 %x)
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
  %value = phi i32 [ 1, %entry ], [ %chosen, %loop ]
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %chosen = select i1 %first, i32 2, i32 %x
  call void @use(i32 %value)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @previous(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @previous(i32 noundef %n, i32 %x) {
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
; CHECK-NEXT:    %value = phi i32 [ %i, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    call void @use(i32 %value)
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
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi i32 [ %x, %entry ], [ %i, %loop ]
  call void @use(i32 %value)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @never_settles(i32 noundef %n, i32 %x) {
; CHECK-LABEL: define void @never_settles(i32 noundef %n, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %value = phi i32 [ %x, %entry ], [ %square, %loop ]
; CHECK-NEXT:    %square = mul i32 %value, %value
; CHECK-NEXT:    call void @use(i32 %value)
; CHECK-NEXT:    %next = add nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi i32 [ %x, %entry ], [ %square, %loop ]
  %square = mul i32 %value, %value
  call void @use(i32 %value)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
