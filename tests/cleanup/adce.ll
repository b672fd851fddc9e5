; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=adce %s | FileCheck %s
; A branch goes if nothing live depends on it. A loop stays.
target triple = "x86_64-pc-linux-gnu"

define i32 @dead_diamond(i32 %x) {
; CHECK-LABEL: define i32 @dead_diamond(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %then
; CHECK-EMPTY:
; CHECK-NEXT:  then:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %unused = phi i32 [ %y, %then ], [ 0, %entry ]
  ret i32 %x
}

define i32 @chooses_a_live_input(i1 %c) {
; CHECK-LABEL: define i32 @chooses_a_live_input(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %x = phi i32 [ 1, %then ], [ 0, %entry ]
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %then ], [ 0, %entry ]
  ret i32 %x
}

define void @may_run_forever(i1 %c) {
; CHECK-LABEL: define void @may_run_forever(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br i1 %c, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
