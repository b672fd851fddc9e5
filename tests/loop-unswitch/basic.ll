; Invariant branches, parts of conditions, switches and selects.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(simple-loop-unswitch<nontrivial>),simplifycfg<no-speculate-blocks>' %s | FileCheck %s

declare void @work(i32)
declare void @fail(i32) noreturn

; The loop is sure to branch on `%ok`, so that needs no `freeze`.
define void @invariant_exit(i1 %ok, i32 %n) {
; CHECK-LABEL: define void @invariant_exit(i1 %ok, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %ok, label %loop.preheader, label %loop.twin
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ %n, %loop.preheader ]
; CHECK-NEXT:    %next = add i32 %i, -1
; CHECK-NEXT:    call void @work(i32 %next)
; CHECK-NEXT:    %more = icmp ne i32 %next, 0
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin:
; CHECK-NEXT:    %next.twin = add i32 %n, -1
; CHECK-NEXT:    call void @fail(i32 %next.twin)
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %next = add i32 %i, -1
  br i1 %ok, label %body, label %panic
body:
  call void @work(i32 %next)
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
panic:
  call void @fail(i32 %next)
  unreachable
done:
  ret void
}

; `%again` may be poison where `%more` is false.
define void @part_of_the_latch(i1 %again, i32 %n) {
; CHECK-LABEL: define void @part_of_the_latch(i1 %again, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i1 %again
; CHECK-NEXT:    br i1 %0, label %loop.preheader, label %loop.twin
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    call void @work(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %done
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  %both = select i1 %more, i1 %again, i1 false
  br i1 %both, label %loop, label %done
done:
  ret void
}

define void @cases(i8 %mode, i32 %n) {
; CHECK-LABEL: define void @cases(i8 %mode, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp eq i8 %mode, 1
; CHECK-NEXT:    br i1 %0, label %loop.preheader, label %loop.fallback
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    %1 = icmp eq i8 %mode, 2
; CHECK-NEXT:    br i1 %1, label %loop.twin.preheader, label %loop.twin.fallback
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin.preheader:
; CHECK-NEXT:    br label %loop.twin
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin:
; CHECK-NEXT:    %i.twin = phi i32 [ %next.twin, %loop.twin ], [ 0, %loop.twin.preheader ]
; CHECK-NEXT:    call void @work(i32 %i.twin)
; CHECK-NEXT:    %next.twin = add i32 %i.twin, 1
; CHECK-NEXT:    %more.twin = icmp ult i32 %next.twin, %n
; CHECK-NEXT:    br i1 %more.twin, label %loop.twin, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin.fallback:
; CHECK-NEXT:    br label %loop.twin.twin
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin.twin:
; CHECK-NEXT:    %i.twin.twin = phi i32 [ %next.twin.twin, %loop.twin.twin ], [ 0, %loop.twin.fallback ]
; CHECK-NEXT:    %next.twin.twin = add i32 %i.twin.twin, 1
; CHECK-NEXT:    %more.twin.twin = icmp ult i32 %next.twin.twin, %n
; CHECK-NEXT:    br i1 %more.twin.twin, label %loop.twin.twin, label %done
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i8 %mode, label %latch [ i8 1, label %one
                                  i8 2, label %two ]
one:
  call void @work(i32 1)
  br label %latch
two:
  call void @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @choice(i1 %adds, i32 %n) {
; CHECK-LABEL: define i32 @choice(i1 %adds, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i1 %adds
; CHECK-NEXT:    br i1 %0, label %loop.preheader, label %loop.fallback
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ %next, %loop ], [ 0, %loop.preheader ]
; CHECK-NEXT:    %total = phi i32 [ %sum, %loop ], [ 1, %loop.preheader ]
; CHECK-NEXT:    %sum = add i32 %total, %i
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %new.lcssa = phi i32 [ %sum, %loop ], [ %mixed.twin, %loop.twin ]
; CHECK-NEXT:    ret i32 %new.lcssa
; CHECK-EMPTY:
; CHECK-NEXT:  loop.fallback:
; CHECK-NEXT:    br label %loop.twin
; CHECK-EMPTY:
; CHECK-NEXT:  loop.twin:
; CHECK-NEXT:    %i.twin = phi i32 [ %next.twin, %loop.twin ], [ 0, %loop.fallback ]
; CHECK-NEXT:    %total.twin = phi i32 [ %mixed.twin, %loop.twin ], [ 1, %loop.fallback ]
; CHECK-NEXT:    %mixed.twin = xor i32 %total.twin, %i.twin
; CHECK-NEXT:    %next.twin = add i32 %i.twin, 1
; CHECK-NEXT:    %more.twin = icmp ult i32 %next.twin, %n
; CHECK-NEXT:    br i1 %more.twin, label %loop.twin, label %done
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 1, %entry ], [ %new, %loop ]
  %sum = add i32 %total, %i
  %mixed = xor i32 %total, %i
  %new = select i1 %adds, i32 %sum, i32 %mixed
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}
