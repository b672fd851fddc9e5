; Both inner loops have the count -%from. A guard keeps the first to two iterations, which says
; nothing of the second: that one runs into the next row, whose first cell is set later.
; RUN: gyre-opt -S -verify-each -passes=loop-fusion %s -o %t
; RUN: gyre-opt -S -O2 %t | FileCheck %s

; The first cell of the second row is set to 5, and then bumped from two rows.
; CHECK-LABEL: define {{.*}} @eleven_columns(
; CHECK: ret i32 7

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@cells = global [64 x i32] zeroinitializer

define internal void @spills(i64 noundef %from) {
entry:
  %is_short = icmp ugt i64 %from, -3
  br label %fill.rows
fill.rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %fill.latch ]
  %row = getelementptr [8 x i32], ptr @cells, i64 %i
  br i1 %is_short, label %fill, label %fill.latch
fill:
  %j = phi i64 [ %from, %fill.rows ], [ %j.next, %fill ]
  %column = sub i64 %j, %from
  %to = getelementptr i32, ptr %row, i64 %column
  store i32 1, ptr %to
  %j.next = add i64 %j, 1
  %j.more = icmp ne i64 %j.next, 0
  br i1 %j.more, label %fill, label %fill.latch
fill.latch:
  store i32 5, ptr %row
  %i.next = add i64 %i, 1
  %i.more = icmp ne i64 %i.next, 4
  br i1 %i.more, label %fill.rows, label %bump.rows
bump.rows:
  %k = phi i64 [ 0, %fill.latch ], [ %k.next, %bump.latch ]
  %again = getelementptr [8 x i32], ptr @cells, i64 %k
  br label %bump
bump:
  %l = phi i64 [ %from, %bump.rows ], [ %l.next, %bump ]
  %offset = sub i64 %l, %from
  %cell = getelementptr i32, ptr %again, i64 %offset
  %old = load i32, ptr %cell
  %new = add i32 %old, 1
  store i32 %new, ptr %cell
  %l.next = add i64 %l, 1
  %l.more = icmp ne i64 %l.next, 0
  br i1 %l.more, label %bump, label %bump.latch
bump.latch:
  %k.next = add i64 %k, 1
  %k.more = icmp ne i64 %k.next, 4
  br i1 %k.more, label %bump.rows, label %done
done:
  ret void
}

define i32 @eleven_columns() {
  call void @spills(i64 -11)
  %second = getelementptr i32, ptr @cells, i64 8
  %result = load i32, ptr %second
  ret i32 %result
}
