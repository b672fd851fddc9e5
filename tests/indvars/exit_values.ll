; An exit with a known count gets its values rewritten, whatever the other exits do.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='indvars' %s | FileCheck %s --check-prefixes=CHECK,CHEAP
; RUN: gyre-opt -verify-each --validate -passes='indvars' -replexitval=always %s | FileCheck %s --check-prefixes=CHECK,ALWAYS

declare void @use(i32)


define i32 @one_exit_of_two(ptr %p, i32 %n) {
; CHECK-LABEL: define i32 @one_exit_of_two(ptr %p, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %third = udiv i32 %i, 3
; CHECK-NEXT:    %found = load volatile i1, ptr %p
; CHECK-NEXT:    br i1 %found, label %early, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %i, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  early:
; CHECK-NEXT:    %third.lcssa = phi i32 [ %third, %loop ]
; CHECK-NEXT:    ret i32 %third.lcssa
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %final = udiv i32 %n, 3
; CHECK-NEXT:    ret i32 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %third = udiv i32 %i, 3
  %found = load volatile i1, ptr %p
  br i1 %found, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
early:
  ret i32 %third
done:
  ret i32 %third
}

define i32 @needed_anyway(i32 %n) {
; CHEAP-LABEL: define i32 @needed_anyway(i32 %n) {
; CHEAP-NEXT:  entry:
; CHEAP-NEXT:    br label %loop
; CHEAP-EMPTY:
; CHEAP-NEXT:  loop:
; CHEAP-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHEAP-NEXT:    %twice = shl i32 %i, 1
; CHEAP-NEXT:    call void @use(i32 %twice)
; CHEAP-NEXT:    %next = add i32 %i, 1
; CHEAP-NEXT:    %more = icmp ne i32 %i, %n
; CHEAP-NEXT:    br i1 %more, label %loop, label %done
; CHEAP-EMPTY:
; CHEAP-NEXT:  done:
; CHEAP-NEXT:    %twice.lcssa = phi i32 [ %twice, %loop ]
; CHEAP-NEXT:    ret i32 %twice.lcssa
; CHEAP-NEXT:  }
; ALWAYS-LABEL: define i32 @needed_anyway(i32 %n) {
; ALWAYS-NEXT:  entry:
; ALWAYS-NEXT:    br label %loop
; ALWAYS-EMPTY:
; ALWAYS-NEXT:  loop:
; ALWAYS-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; ALWAYS-NEXT:    %twice = shl i32 %i, 1
; ALWAYS-NEXT:    call void @use(i32 %twice)
; ALWAYS-NEXT:    %next = add i32 %i, 1
; ALWAYS-NEXT:    %more = icmp ne i32 %i, %n
; ALWAYS-NEXT:    br i1 %more, label %loop, label %done
; ALWAYS-EMPTY:
; ALWAYS-NEXT:  done:
; ALWAYS-NEXT:    %final = shl i32 %n, 1
; ALWAYS-NEXT:    ret i32 %final
; ALWAYS-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = shl i32 %i, 1
  call void @use(i32 %twice)
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %twice
}

define i8 @triangle(i8 %n) {
; CHECK-LABEL: define i8 @triangle(i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = freeze i8 %n
; CHECK-NEXT:    %1 = zext i8 %0 to i9
; CHECK-NEXT:    %2 = add i9 %1, -1
; CHECK-NEXT:    %3 = mul i9 %2, %1
; CHECK-NEXT:    %4 = lshr i9 %3, 1
; CHECK-NEXT:    %5 = trunc i9 %4 to i8
; CHECK-NEXT:    %final = add i8 %0, %5
; CHECK-NEXT:    ret i8 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %total, %loop ]
  %total = add i8 %sum, %i
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %total
}

define i1 @comparison(i8 %n, i8 %mark) {
; CHECK-LABEL: define i1 @comparison(i8 %n, i8 %mark) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %final = icmp ugt i8 %n, %mark
; CHECK-NEXT:    ret i1 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %is.past = icmp ugt i8 %i, %mark
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i1 %is.past
}

define i8 @step_may_be_poison(i8 %n, i8 %step) {
; CHECK-LABEL: define i8 @step_may_be_poison(i8 %n, i8 %step) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = freeze i8 %step
; CHECK-NEXT:    %1 = mul i8 %n, %0
; CHECK-NEXT:    %final = add i8 %1, 5
; CHECK-NEXT:    ret i8 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = phi i8 [ 5, %entry ], [ %y, %loop ]
  %y = add i8 %x, %step
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}
