; A value that is a vector or an aggregate already is copied whole for each iteration.
; RUN: gyre-opt -verify-each --validate -passes=loop-unroll-and-jam -allow-unroll-and-jam -unroll-and-jam-count=2 %s | FileCheck %s

; CHECK-LABEL: @vector(
; CHECK: [[FIRST:%.+]] = load <4 x float>
; CHECK: [[SECOND:%.+]] = load <4 x float>
; CHECK: store <4 x float> [[FIRST]]
; CHECK: store <4 x float> [[SECOND]]
; CHECK-LABEL: @pair(
; CHECK: [[FIRST:%.+]] = load { i32, i32 }
; CHECK: [[SECOND:%.+]] = load { i32, i32 }
; CHECK: store { i32, i32 } [[FIRST]]
; CHECK: store { i32, i32 } [[SECOND]]

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@a = global [20 x <4 x float>] zeroinitializer
@b = global [20 x <4 x float>] zeroinitializer

define void @vector(i64 noundef %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %outer.end ]
  %from = getelementptr <4 x float>, ptr @a, i64 %j
  %value = load <4 x float>, ptr %from
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, 3
  br i1 %more, label %inner, label %outer.end
outer.end:
  %to = getelementptr <4 x float>, ptr @b, i64 %j
  store <4 x float> %value, ptr %to
  %j.next = add i64 %j, 1
  %done = icmp eq i64 %j.next, 20
  br i1 %done, label %exit, label %outer
exit:
  ret void
}

define void @pair(i64 noundef %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %outer.end ]
  %from = getelementptr { i32, i32 }, ptr @a, i64 %j
  %value = load { i32, i32 }, ptr %from
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, 3
  br i1 %more, label %inner, label %outer.end
outer.end:
  %to = getelementptr { i32, i32 }, ptr @b, i64 %j
  store { i32, i32 } %value, ptr %to
  %j.next = add i64 %j, 1
  %done = icmp eq i64 %j.next, 20
  br i1 %done, label %exit, label %outer
exit:
  ret void
}
