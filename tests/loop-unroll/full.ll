; Every exit is folded in every copy, whichever way it goes, and what that strands is deleted.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll %s | FileCheck %s
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll-full %s | FileCheck %s

@squares = constant [3 x i32] [i32 1, i32 4, i32 9]

declare void @use(i32)

define i32 @table() {
; CHECK-LABEL: define i32 @table() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 14
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr @squares, i64 %i
  %square = load i32, ptr %at
  %total = add i32 %sum, %square
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; The latch does not exit, one exit depends on data, and one leads to a loop that is never reached.
define i32 @three_exits(i32 %x) {
; CHECK-LABEL: define i32 @three_exits(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %hit.0 = icmp eq i32 0, %x
; CHECK-NEXT:    br i1 %hit.0, label %done, label %check.0
; CHECK-EMPTY:
; CHECK-NEXT:  check.0:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    %hit.1 = icmp eq i32 1, %x
; CHECK-NEXT:    br i1 %hit.1, label %done, label %check.1
; CHECK-EMPTY:
; CHECK-NEXT:  check.1:
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %result = phi i32 [ -1, %check.1 ], [ 1, %check.0 ], [ 0, %entry ]
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %end = icmp eq i32 %i, 2
  br i1 %end, label %done, label %probe
probe:
  %hit = icmp eq i32 %i, %x
  br i1 %hit, label %done, label %check
check:
  %late = icmp eq i32 %i, 5
  br i1 %late, label %spin, label %latch
latch:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
spin:
  call void @use(i32 -1)
  br label %spin
done:
  %result = phi i32 [ -1, %head ], [ %i, %probe ]
  ret i32 %result
}

define void @two_back_edges() {
; CHECK-LABEL: define void @two_back_edges() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  switch i32 %next, label %loop [
    i32 1, label %loop
    i32 3, label %done
  ]
done:
  ret void
}

; Each copy of the inner loop gets a constant count, and is unrolled in its turn.
define void @triangle() {
; CHECK-LABEL: define void @triangle() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %end.0
; CHECK-EMPTY:
; CHECK-NEXT:  end.0:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %end.1
; CHECK-EMPTY:
; CHECK-NEXT:  end.1:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %rows
rows:
  %row = phi i32 [ 20, %entry ], [ %row.next, %end ]
  %row.next = add i32 %row, 1
  %width = sub i32 %row.next, 20
  br label %columns
columns:
  %column = phi i32 [ 0, %rows ], [ %column.next, %columns ]
  call void @use(i32 %column)
  %column.next = add i32 %column, 1
  %wider = icmp ne i32 %column.next, %width
  br i1 %wider, label %columns, label %end
end:
  %more = icmp ne i32 %row.next, 22
  br i1 %more, label %rows, label %done
done:
  ret void
}
