; Inclusive ranges, as rustc optimizes them and as they stand after inlining alone, leave no loop.
; RUN: gyre-opt --validate -passes='loop(indvars,loop-deletion),print<loops>' -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=depth

; CHECK: function 'optimized'
; CHECK: function 'inlined'

define i8 @optimized(i8 %lo, i8 %hi) {
entry:
  %enter = icmp sle i8 %lo, %hi
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i8 [ %lo, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %total, %loop ]
  %is.last = icmp sge i8 %i, %hi
  %goes.on = xor i1 %is.last, true
  %step = zext i1 %goes.on to i8
  %next = add nsw i8 %i, %step
  %total = add i8 %sum, %i
  %inside = icmp sle i8 %next, %hi
  %more = select i1 %is.last, i1 false, i1 %inside
  br i1 %more, label %loop, label %done
done:
  ret i8 %total
skip:
  ret i8 zeroinitializer
}

define i8 @inlined(i8 %lo, i8 %hi) {
entry:
  br label %head
head:
  %spent = phi i8 [ 0, %entry ], [ %spent.next, %body ]
  %i = phi i8 [ %lo, %entry ], [ %i.next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %total, %body ]
  %is.spent = trunc nuw i8 %spent to i1
  br i1 %is.spent, label %option, label %compare
compare:
  %is.past = icmp ugt i8 %i, %hi
  br i1 %is.past, label %option, label %advance
advance:
  %below = icmp ult i8 %i, %hi
  %now.spent = select i1 %below, i8 %spent, i8 1
  %step = zext i1 %below to i8
  %advanced = add nuw i8 %i, %step
  br label %option
option:
  %spent.next = phi i8 [ %spent, %head ], [ %spent, %compare ], [ %now.spent, %advance ]
  %i.next = phi i8 [ %i, %head ], [ %i, %compare ], [ %advanced, %advance ]
  %item = phi i8 [ undef, %head ], [ undef, %compare ], [ %i, %advance ]
  %is.some = phi i1 [ false, %head ], [ false, %compare ], [ true, %advance ]
  br i1 %is.some, label %body, label %done
body:
  %total = add i8 %sum, %item
  br label %head
done:
  ret i8 %sum
}
