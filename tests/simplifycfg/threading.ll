; Branches that an edge or an earlier branch decides.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @work(i32)
declare void @barrier() convergent

; Threading comes before selects, which would hide the counter.
define void @range_next(i32 %n) {
; CHECK-LABEL: define void @range_next(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %some ]
; CHECK-NEXT:    %more = icmp ult i32 %i, %n
; CHECK-NEXT:    br i1 %more, label %some, label %join.thread
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    call void @work(i32 %i)
; CHECK-NEXT:    br label %loop, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  join.thread:
; CHECK-NEXT:    call void @work(i32 %i)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %state, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %some, label %join
some:
  %next = add nuw i32 %i, 1
  br label %join
join:
  %tag = phi i64 [ 1, %some ], [ 0, %loop ]
  %state = phi i32 [ %next, %some ], [ %i, %loop ]
  %is_some = trunc nuw i64 %tag to i1
  br i1 %is_some, label %body, label %done
body:
  call void @work(i32 %i)
  br label %loop, !llvm.loop !0
done:
  call void @work(i32 %state)
  ret void
}

define void @header_stays(i1 %c) {
; CHECK-LABEL: define void @header_stays(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %go = phi i1 [ true, %entry ], [ %c, %body ]
; CHECK-NEXT:    br i1 %go, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %go = phi i1 [ true, %entry ], [ %c, %body ]
  br i1 %go, label %body, label %done
body:
  call void @work(i32 0)
  br label %loop
done:
  ret void
}

define void @convergent(i1 %c) convergent {
; CHECK-LABEL: define void @convergent(i1 %c) convergent {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %first, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  first:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    call void @barrier()
; CHECK-NEXT:    br i1 %c, label %second, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  second:
; CHECK-NEXT:    call void @work(i32 2)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %first, label %join
first:
  call void @work(i32 1)
  br label %join
join:
  call void @barrier()
  br i1 %c, label %second, label %done
second:
  call void @work(i32 2)
  br label %done
done:
  ret void
}

define void @implied(i32 %x) {
; CHECK-LABEL: define void @implied(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %small = icmp ult i32 %x, 4
; CHECK-NEXT:    br i1 %small, label %inner, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %inner, label %done
inner:
  call void @work(i32 1)
  %fits = icmp ult i32 %x, 9
  br i1 %fits, label %done, label %never
never:
  call void @work(i32 2)
  br label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
