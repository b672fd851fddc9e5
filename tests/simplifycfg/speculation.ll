; Selects and merged conditions, and what must not be speculated.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @work(i32)

define i32 @triangle(i1 %c, i32 %n) {
; CHECK-LABEL: define i32 @triangle(i1 %c, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %x = add nsw i32 %n, 1
; CHECK-NEXT:    %0 = select i1 %c, i32 %x, i32 %n, !prof !0
; CHECK-NEXT:    ret i32 %0
; CHECK-NEXT:  }
entry:
  br i1 %c, label %arm, label %join, !prof !0
arm:
  %x = add nsw i32 %n, 1
  br label %join
join:
  %y = phi i32 [ %x, %arm ], [ %n, %entry ]
  ret i32 %y
}

define i32 @predictable(i1 %c, i32 %n) {
; CHECK-LABEL: define i32 @predictable(i1 %c, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %arm, label %join, !prof !1
; CHECK-EMPTY:
; CHECK-NEXT:  arm:
; CHECK-NEXT:    %x = add i32 %n, 1
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %y = phi i32 [ %x, %arm ], [ %n, %entry ]
; CHECK-NEXT:    ret i32 %y
; CHECK-NEXT:  }
entry:
  br i1 %c, label %arm, label %join, !prof !1
arm:
  %x = add i32 %n, 1
  br label %join
join:
  %y = phi i32 [ %x, %arm ], [ %n, %entry ]
  ret i32 %y
}

define i32 @may_trap(i1 %c, i32 %n, ptr %p) {
; CHECK-LABEL: define i32 @may_trap(i1 %c, i32 %n, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %divide, label %read
; CHECK-EMPTY:
; CHECK-NEXT:  divide:
; CHECK-NEXT:    %x = udiv i32 9, %n
; CHECK-NEXT:    ret i32 %x
; CHECK-EMPTY:
; CHECK-NEXT:  read:
; CHECK-NEXT:    %y = load i32, ptr %p
; CHECK-NEXT:    ret i32 %y
; CHECK-NEXT:  }
entry:
  br i1 %c, label %divide, label %read
divide:
  %x = udiv i32 9, %n
  ret i32 %x
read:
  %y = load i32, ptr %p
  ret i32 %y
}

define i32 @readable(i1 %c, ptr align 4 dereferenceable(4) %p) {
; CHECK-LABEL: define i32 @readable(i1 %c, ptr align 4 dereferenceable(4) %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %y = load i32, ptr %p
; CHECK-NEXT:    %0 = select i1 %c, i32 0, i32 %y
; CHECK-NEXT:    ret i32 %0
; CHECK-NEXT:  }
entry:
  br i1 %c, label %none, label %read
none:
  ret i32 0
read:
  %y = load i32, ptr %p, !noundef !{}
  ret i32 %y
}

; Only the second store overwrites one that is sure to run.
define void @stores(i1 %c, i1 %d, ptr %p) {
; CHECK-LABEL: define void @stores(i1 %c, i1 %d, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %first, label %middle
; CHECK-EMPTY:
; CHECK-NEXT:  first:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    br label %middle
; CHECK-EMPTY:
; CHECK-NEXT:  middle:
; CHECK-NEXT:    store i32 2, ptr %p
; CHECK-NEXT:    %0 = select i1 %d, i32 3, i32 2
; CHECK-NEXT:    store i32 %0, ptr %p
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  store i32 2, ptr %p
  br i1 %d, label %second, label %done
second:
  store i32 3, ptr %p
  br label %done
done:
  ret void
}

; The second condition may be poison where the first decides, so no `and` joins them.
define void @both(i32 %a, i32 %b) {
; CHECK-LABEL: define void @both(i32 %a, i32 %b) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %second = icmp ult i32 %b, 9
; CHECK-NEXT:    %0 = icmp sge i32 %a, 5
; CHECK-NEXT:    %1 = select i1 %0, i1 %second, i1 false
; CHECK-NEXT:    br i1 %1, label %act, label %done, !prof !2
; CHECK-EMPTY:
; CHECK-NEXT:  act:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %first = icmp slt i32 %a, 5
  br i1 %first, label %done, label %next, !prof !0
next:
  %second = icmp ult i32 %b, 9
  br i1 %second, label %act, label %done, !prof !0
act:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

define void @exits_stay_apart(i32 %n, i32 %m) {
; CHECK-LABEL: define void @exits_stay_apart(i32 %n, i32 %m) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:    %first = icmp ult i32 %i, %n
; CHECK-NEXT:    br i1 %first, label %check, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  check:
; CHECK-NEXT:    %second = icmp ult i32 %i, %m
; CHECK-NEXT:    br i1 %second, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    call void @work(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %first = icmp ult i32 %i, %n
  br i1 %first, label %check, label %done
check:
  %second = icmp ult i32 %i, %m
  br i1 %second, label %body, label %done
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 1}
!1 = !{!"branch_weights", i32 1, i32 2000}
