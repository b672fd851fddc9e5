; Constants that only an optimistic search finds.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=sccp %s | FileCheck %s

declare void @work(i32)
declare range(i32 3, 4) i32 @three()

define i32 @round_a_loop(i32 %n) {
; CHECK-LABEL: define i32 @round_a_loop(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %head, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %same = icmp eq i32 %x, 1
  br i1 %same, label %latch, label %other
other:
  br label %latch
latch:
  %y = phi i32 [ %x, %head ], [ 2, %other ]
  %next = add i32 %i, %y
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %y
}

; A phi may take `undef` for its other input. A `freeze` of `undef` stays open.
define i32 @undefined(i1 %c) {
; CHECK-LABEL: define i32 @undefined(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %join, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %open = freeze i32 undef
; CHECK-NEXT:    %sum = add i32 5, %open
; CHECK-NEXT:    ret i32 %sum
; CHECK-NEXT:  }
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %x = phi i32 [ undef, %entry ], [ 5, %other ]
  %open = freeze i32 undef
  %sum = add i32 %x, %open
  ret i32 %sum
}

define i32 @stated(i32 range(i32 4, 5) %four) {
; CHECK-LABEL: define i32 @stated(i32 range(i32 4, 5) %four) {
; CHECK-NEXT:    %result = call i32 @three()
; CHECK-NEXT:    ret i32 7
; CHECK-NEXT:  }
  %result = call i32 @three()
  %sum = add i32 %result, %four
  ret i32 %sum
}

define i32 @must_return_the_call() {
; CHECK-LABEL: define i32 @must_return_the_call() {
; CHECK-NEXT:    %result = musttail call i32 @three()
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = musttail call i32 @three()
  ret i32 %result
}
