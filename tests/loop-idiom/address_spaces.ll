; A fill or copy becomes a call of the C library, whose pointers are all in address space zero.
; RUN: gyre-opt -S -passes='loop(loop-idiom)' -pass-remarks-missed=loop-idiom %s -o %t 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR --implicit-check-not=@llvm.mem --input-file %t

; CHECK: @fill, {{.*}} cannot reach its address space
; CHECK: @copy, {{.*}} cannot reach its address space
; IR: define void @fill

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr addrspace(256) %segment, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %to = getelementptr i16, ptr addrspace(256) %segment, i64 %i
  store i16 0, ptr addrspace(256) %to
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @copy(ptr noalias %out, ptr addrspace(256) noalias %segment, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from = getelementptr i16, ptr addrspace(256) %segment, i64 %i
  %to = getelementptr i16, ptr %out, i64 %i
  %unit = load i16, ptr addrspace(256) %from
  store i16 %unit, ptr %to
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
