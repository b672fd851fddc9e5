; One loop for each kind of count.
; RUN: gyre-opt -passes='print<scalar-evolution>,verify<scalar-evolution>' -scalar-evolution-classify-expressions=0 -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: counts for: @guarded{{$}}
; CHECK: Loop %loop: backedge-taken count is (-1 + %n)
; CHECK: constant max backedge-taken count is i32 2147483646
define void @guarded(i32 %n) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: counts for: @huge_step{{$}}
; CHECK: Loop %loop: backedge-taken count is i16 2
define void @huge_step() {
entry:
  br label %loop
loop:
  %i = phi i16 [ 32000, %entry ], [ %next, %loop ]
  %next = add nsw i16 %i, -31900
  %more = icmp sgt i16 %i, -2000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @may_step_over{{$}}
; CHECK: Unpredictable backedge-taken count
define void @may_step_over(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 4
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @divisible{{$}}
; CHECK: Loop %loop: backedge-taken count is {{.*}} /u 3
define void @divisible(i32 %n) {
entry:
  %rest = urem i32 %n, 3
  %enter = icmp eq i32 %rest, 0
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: counts for: @ends_by_wrapping{{$}}
; CHECK: Loop %loop: backedge-taken count is %n
define void @ends_by_wrapping(i8 %n) {
entry:
  %top = add i8 %n, -1
  %enter = icmp ne i8 %n, 0
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i8 [ %top, %entry ], [ %next, %loop ]
  %next = add i8 %i, -1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

; CHECK-LABEL: counts for: @pointers{{$}}
; CHECK: Loop %loop: backedge-taken count is ((4 * %n) /u 4)
define void @pointers(ptr %p, i64 %n) {
entry:
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  br label %loop
loop:
  %i = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i32, ptr %i, i64 1
  %more = icmp ne ptr %i, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @either{{$}}
; CHECK: Loop %loop: backedge-taken count is (%a umin_seq %b)
define void @either(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %x = icmp ult i32 %i, %a
  %y = icmp ult i32 %i, %b
  %more = select i1 %x, i1 %y, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @digits{{$}}
; CHECK: constant max backedge-taken count is i32 11
define void @digits(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = udiv i32 %i, 10
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @simulated{{$}}
; CHECK: Loop %loop: backedge-taken count is i32 6
; CHECK: Trip multiple is 7
define void @simulated() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 3
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
