; Exits other than the latch's.
; RUN: gyre-opt -S -verify-each -passes=loop-vectorize -force-vector-width=4 %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-check --runs 32 %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

@table = global [100 x i32] zeroinitializer

; The vector loop stays inside the table, whatever the bound says.
; CHECK-LABEL: @known_size(
; CHECK: @llvm.umin.i64(i64 {{.*}}100
; CHECK: freeze <4 x i1>
; CHECK: @llvm.cttz.i32(
define i64 @known_size(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %table.at = getelementptr inbounds i32, ptr @table, i64 %i
  %x = load i32, ptr %table.at
  %hit = icmp eq i32 %x, 7
  br i1 %hit, label %done, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; The end shows how far the object goes, but not that it can be read, so no vector crosses a page.
; CHECK-LABEL: @known_end(
; CHECK: and i64 {{.*}}, 4095
; CHECK: vector.single:
; CHECK: load i32
; CHECK: vector.all:
; CHECK: load <4 x i32>
define ptr @known_end(ptr %a, i64 noundef %n) {
entry:
  %end = getelementptr inbounds i32, ptr %a, i64 %n
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %next, %latch ]
  %x = load i32, ptr %at
  %hit = icmp eq i32 %x, 7
  br i1 %hit, label %done, label %latch
latch:
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret ptr %at
}

; A bounds check only limits the vector loop.
; CHECK-LABEL: @checked(
; CHECK: @llvm.umin.i64(
; CHECK-NOT: freeze <4
; CHECK: store <4 x i32>
define void @checked(ptr noalias %a, ptr noalias %b, i64 noundef %n, i64 noundef %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %done
latch:
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
