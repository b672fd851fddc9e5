; An index over an empty type adds nothing, but it can still make the address poison.
; RUN: gyre-opt -verify-each -passes='loop(licm)' %s | FileCheck %s

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

@table = global [2 x i32] zeroinitializer

declare void @use(i32) nosync memory(inaccessiblemem: readwrite)

; CHECK-LABEL: @constant
; CHECK: load i32
; CHECK: loop:
define void @constant(i64 %k, i1 %c) {
entry:
  %bad = add nsw i64 %k, 1
  %p = getelementptr [0 x i32], ptr @table, i64 3, i64 1
  br label %loop
loop:
  br i1 %c, label %read, label %latch
read:
  %x = load i32, ptr %p
  call void @use(i32 %x)
  br label %latch
latch:
  br label %loop
}

; CHECK-LABEL: @variable
; CHECK: read:
; CHECK-NEXT: load i32
define void @variable(i64 %k, i1 %c) {
entry:
  %bad = add nsw i64 %k, 1
  %p = getelementptr [0 x i32], ptr @table, i64 %bad, i64 1
  br label %loop
loop:
  br i1 %c, label %read, label %latch
read:
  %x = load i32, ptr %p
  call void @use(i32 %x)
  br label %latch
latch:
  br label %loop
}
