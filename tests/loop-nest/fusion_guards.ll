; Loops are fused across a guard that repeats the one before the first.
; RUN: gyre-opt -verify-each --validate -passes=loop-fusion -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

; CHECK: @repeated, {{.*}} fused
; CHECK-NOT: fused

target datalayout = "e-i64:64-n8:16:32:64"

@a = global [2048 x i32] zeroinitializer

define void @repeated(i1 noundef %go, i1 noundef %other) {
entry:
  br i1 %go, label %first, label %done
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %to = getelementptr i32, ptr @a, i64 %i
  store i32 1, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 2048
  br i1 %i.more, label %first, label %between
between:
  br i1 %go, label %second, label %done
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %here = getelementptr i32, ptr @a, i64 %j
  %old = load i32, ptr %here
  %new = add i32 %old, 2
  store i32 %new, ptr %here
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 2048
  br i1 %j.more, label %second, label %done
done:
  ret void
}

define void @different(i1 noundef %go, i1 noundef %other) {
entry:
  br i1 %go, label %first, label %done
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %to = getelementptr i32, ptr @a, i64 %i
  store i32 1, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 2048
  br i1 %i.more, label %first, label %between
between:
  br i1 %other, label %second, label %done
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %here = getelementptr i32, ptr @a, i64 %j
  %old = load i32, ptr %here
  %new = add i32 %old, 2
  store i32 %new, ptr %here
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 2048
  br i1 %j.more, label %second, label %done
done:
  ret void
}
