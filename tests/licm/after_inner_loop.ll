; What follows an inner loop is not sure to run, even though it dominates the latch.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop-mssa(licm)' %s | FileCheck %s

declare void @check(i8) memory(inaccessiblemem: readwrite)

define i8 @leaves(i8 noundef %n, i8 noundef %d) {
; CHECK-LABEL: define i8 @leaves(i8 noundef %n, i8 noundef %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %is.zero = icmp eq i8 %d, 0
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %i.next, %after ]
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    %first = phi i1 [ true, %outer ], [ false, %body ]
; CHECK-NEXT:    br i1 %first, label %body, label %after
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    br i1 %is.zero, label %fail, label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  after:
; CHECK-NEXT:    %step = udiv i8 %n, %d
; CHECK-NEXT:    %i.next = add i8 %i, %step
; CHECK-NEXT:    %more = icmp ult i8 %i.next, 5
; CHECK-NEXT:    br i1 %more, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    ret i8 0
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i8 1
; CHECK-NEXT:  }
entry:
  %is.zero = icmp eq i8 %d, 0
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %after ]
  br label %inner
inner:
  %first = phi i1 [ true, %outer ], [ false, %body ]
  br i1 %first, label %body, label %after
body:
  br i1 %is.zero, label %fail, label %inner
after:
  %step = udiv i8 %n, %d
  %i.next = add i8 %i, %step
  %more = icmp ult i8 %i.next, 5
  br i1 %more, label %outer, label %done
fail:
  ret i8 0
done:
  ret i8 1
}

define void @stops(ptr %p, i8 noundef %d) {
; CHECK-LABEL: define void @stops(ptr %p, i8 noundef %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    %first = phi i1 [ true, %outer ], [ false, %body ]
; CHECK-NEXT:    br i1 %first, label %body, label %after
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    call void @check(i8 %d)
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  after:
; CHECK-NEXT:    %more = load i1, ptr %p
; CHECK-NEXT:    br i1 %more, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  br label %inner
inner:
  %first = phi i1 [ true, %outer ], [ false, %body ]
  br i1 %first, label %body, label %after
body:
  call void @check(i8 %d)
  br label %inner
after:
  %more = load i1, ptr %p
  br i1 %more, label %outer, label %done
done:
  ret void
}

; Promotion would load from `%p` before the loop.
define void @spins(ptr %p, i1 noundef %stuck) {
; CHECK-LABEL: define void @spins(ptr %p, i1 noundef %stuck) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    br i1 %stuck, label %body, label %after
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  after:
; CHECK-NEXT:    %count = load i8, ptr %p
; CHECK-NEXT:    %count.next = add i8 %count, 1
; CHECK-NEXT:    store i8 %count.next, ptr %p
; CHECK-NEXT:    %more = icmp ult i8 %count.next, 5
; CHECK-NEXT:    br i1 %more, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %stuck, label %body, label %after
body:
  br label %inner
after:
  %count = load i8, ptr %p
  %count.next = add i8 %count, 1
  store i8 %count.next, ptr %p
  %more = icmp ult i8 %count.next, 5
  br i1 %more, label %outer, label %done
done:
  ret void
}

; Without a cycle, both ways come to the division.
define void @joins(i8 noundef %n, i8 noundef %d, i1 noundef %c) {
; CHECK-LABEL: define void @joins(i8 noundef %n, i8 noundef %d, i1 noundef %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %step = udiv i8 %n, %d
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %i.next, %after ]
; CHECK-NEXT:    br i1 %c, label %body, label %after
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    br label %after
; CHECK-EMPTY:
; CHECK-NEXT:  after:
; CHECK-NEXT:    %i.next = add i8 %i, %step
; CHECK-NEXT:    %more = icmp ult i8 %i.next, 5
; CHECK-NEXT:    br i1 %more, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %after ]
  br i1 %c, label %body, label %after
body:
  br label %after
after:
  %step = udiv i8 %n, %d
  %i.next = add i8 %i, %step
  %more = icmp ult i8 %i.next, 5
  br i1 %more, label %outer, label %done
done:
  ret void
}
