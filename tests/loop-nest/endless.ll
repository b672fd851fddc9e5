; If the inner loop never ends, only the first iteration divides. The others may not run ahead of it.
; RUN: gyre-opt -passes='loop-nest<max-cost=10000>' -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s
; RUN: gyre-opt -passes='loop-interchange<max-cost=10000>' -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s
; RUN: gyre-opt -passes=loop-unroll-and-jam -allow-unroll-and-jam -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

; CHECK-NOT: @may_hang
; CHECK: @must_end, loop %outer

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [20 x i32] zeroinitializer
@b = global [20 x i32] zeroinitializer

define void @may_hang(i64 noundef %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %outer.end ]
  %from = getelementptr i32, ptr @a, i64 %j
  %divisor = load i32, ptr %from
  %share = udiv i32 100, %divisor
  br label %inner
inner:
  %x = phi i64 [ %n, %outer ], [ %square, %inner ]
  %square = mul i64 %x, %x
  %more = icmp ne i64 %square, 1
  br i1 %more, label %inner, label %outer.end
outer.end:
  %to = getelementptr i32, ptr @b, i64 %j
  store i32 %share, ptr %to
  %j.next = add i64 %j, 1
  %done = icmp eq i64 %j.next, 20
  br i1 %done, label %exit, label %outer
exit:
  ret void
}

define void @must_end(i64 noundef %n) mustprogress {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %outer.end ]
  %from = getelementptr i32, ptr @a, i64 %j
  %divisor = load i32, ptr %from
  %share = udiv i32 100, %divisor
  br label %inner
inner:
  %x = phi i64 [ %n, %outer ], [ %square, %inner ]
  %square = mul i64 %x, %x
  %more = icmp ne i64 %square, 1
  br i1 %more, label %inner, label %outer.end
outer.end:
  %to = getelementptr i32, ptr @b, i64 %j
  store i32 %share, ptr %to
  %j.next = add i64 %j, 1
  %done = icmp eq i64 %j.next, 20
  br i1 %done, label %exit, label %outer
exit:
  ret void
}
