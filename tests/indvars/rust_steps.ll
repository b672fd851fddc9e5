; Inclusive ranges and checked steps stay counted once their exit tests have been rewritten.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(indvars)' %s | FileCheck %s
; RUN: gyre-opt -passes='loop(indvars),print<scalar-evolution>' -disable-output %s 2>&1 | not grep Unpredictable

declare void @work(i8) nounwind willreturn

define void @inclusive(i8 noundef %n) {
; CHECK-LABEL: define void @inclusive(i8 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %empty = icmp eq i8 %n, 0
; CHECK-NEXT:    br i1 %empty, label %done, label %loop.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i8 [ %i.next, %loop ], [ 1, %loop.preheader ]
; CHECK-NEXT:    call void @work(i8 %i)
; CHECK-NEXT:    %i.next = add i8 %i, 1
; CHECK-NEXT:    %more = icmp ne i8 %i, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %empty = icmp eq i8 %n, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  call void @work(i8 %i)
  %below = icmp ult i8 %i, %n
  %step = add nuw i8 %i, 1
  %next = select i1 %below, i8 %step, i8 %i
  %inside = icmp ule i8 %next, %n
  %more = select i1 %below, i1 %inside, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @signed_step(i8 noundef %start, i8 noundef %n) {
; CHECK-LABEL: define void @signed_step(i8 noundef %start, i8 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = call i8 @llvm.smax.i8(i8 %n, i8 -126)
; CHECK-NEXT:    %1 = sub nsw i8 %0, 2
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i8 [ %start, %entry ], [ %next, %loop ]
; CHECK-NEXT:    call void @work(i8 %i)
; CHECK-NEXT:    %after = add i8 %i, 1
; CHECK-NEXT:    %next = add i8 %after, 2
; CHECK-NEXT:    %2 = add i8 %next, -2
; CHECK-NEXT:    %3 = icmp slt i8 %2, %1
; CHECK-NEXT:    br i1 %3, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  call void @work(i8 %i)
  %after = add i8 %i, 1
  %next = add i8 %after, 2
  %fits = icmp sge i8 %next, %after
  %below = icmp slt i8 %next, %n
  %more = and i1 %fits, %below
  br i1 %more, label %loop, label %done
done:
  ret void
}
