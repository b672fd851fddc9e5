; A loop goes if nothing can tell, and running forever is something that can.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop-deletion' %s | FileCheck %s
; RUN: gyre-opt -passes=loop-deletion -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=WHY

; WHY: @may_not_end, loop %loop: the loop may run forever
; WHY: @stores, loop %loop: the loop writes memory

define void @counted(i8 %n) {
; CHECK-LABEL: define void @counted(i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @may_not_end(i8 %n) {
; CHECK-LABEL: define void @may_not_end(i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %next = add i8 %i, 2
; CHECK-NEXT:    %more = icmp ne i8 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @must_end(i8 %n) mustprogress {
; CHECK-LABEL: define void @must_end(i8 %n) mustprogress {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @stores(i8 %n, ptr %p) mustprogress {
; CHECK-LABEL: define void @stores(i8 %n, ptr %p) mustprogress {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    store i8 %i, ptr %p
; CHECK-NEXT:    %next = add i8 %i, 2
; CHECK-NEXT:    %more = icmp ne i8 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 %i, ptr %p
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @runs_once(ptr %p) {
; CHECK-LABEL: define void @runs_once(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    store i8 0, ptr %p
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @never_entered(i8 %n) {
; CHECK-LABEL: define void @never_entered(i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 false, label %loop.preheader, label %skip
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  skip:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 false, label %loop, label %skip
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}
