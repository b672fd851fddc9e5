; Two cases share a target, whose own branch is threaded first. Each must keep its own way on.
; RUN: gyre-opt -S -verify-each -passes=jump-threading %s -o %t.ll
; RUN: gyre-check %s %t.ll
; RUN: gyre-opt -S -passes=jump-threading,sccp,simplifycfg %s | FileCheck %s

declare void @note(i32)

; CHECK-LABEL: define i32 @copied(
define i32 @copied(i1 %p, i1 %q, i32 %x) {
entry:
  br i1 %p, label %first, label %rest
rest:
  br i1 %q, label %second, label %any
first:
  call void @note(i32 1)
  br label %choice
second:
  call void @note(i32 2)
  br label %choice
any:
  call void @note(i32 3)
  br label %choice
choice:
  %tag = phi i32 [ 1, %first ], [ 2, %second ], [ %x, %any ]
  switch i32 %tag, label %neither [ i32 1, label %both
                                    i32 2, label %both ]
both:
  %is_one = icmp eq i32 %tag, 1
  br i1 %is_one, label %one, label %two
one:
  call void @note(i32 10)
  ret i32 10
two:
  call void @note(i32 20)
  ret i32 20
neither:
  ret i32 0
}

; Every edge decides the switch, so the two would have the block itself.
; CHECK-LABEL: define i32 @kept(
; CHECK-DAG: @note(i32 10)
; CHECK-DAG: @note(i32 20)
define i32 @kept(i1 %p) {
entry:
  br i1 %p, label %first, label %second
first:
  call void @note(i32 1)
  br label %choice
second:
  call void @note(i32 2)
  br label %choice
choice:
  %tag = phi i32 [ 1, %first ], [ 2, %second ]
  switch i32 %tag, label %neither [ i32 1, label %both
                                    i32 2, label %both ]
both:
  %is_one = icmp eq i32 %tag, 1
  br i1 %is_one, label %one, label %two
one:
  call void @note(i32 10)
  ret i32 10
two:
  call void @note(i32 20)
  ret i32 20
neither:
  ret i32 0
}
