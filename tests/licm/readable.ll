; RUN: gyre-opt -S -passes='loop(licm)' %s | FileCheck %s

declare void @release(ptr)
declare void @inspect(ptr) nofree nosync

; CHECK-LABEL: @after_a_call_that_may_free(
; CHECK: copy:
; CHECK-NEXT: load
define void @after_a_call_that_may_free(ptr dereferenceable(8) %p, ptr noalias %out, i64 %n, i1 %wanted) {
entry:
  call void @release(ptr %p)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %copy, label %latch
copy:
  %x = load i64, ptr %p
  %at = getelementptr i64, ptr %out, i64 %i
  store i64 %x, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @after_a_call_that_cannot(
; CHECK: load
; CHECK: loop:
define void @after_a_call_that_cannot(ptr dereferenceable(8) %p, ptr noalias %out, i64 %n, i1 %wanted) {
entry:
  call void @inspect(ptr %p)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %copy, label %latch
copy:
  %x = load i64, ptr %p
  %at = getelementptr i64, ptr %out, i64 %i
  store i64 %x, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @sanitized_by_a_group(
; CHECK: copy:
; CHECK-NEXT: load
define void @sanitized_by_a_group(ptr dereferenceable(8) %p, ptr noalias %out, i64 %n, i1 %wanted) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %copy, label %latch
copy:
  %x = load i64, ptr %p
  %at = getelementptr i64, ptr %out, i64 %i
  store i64 %x, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

attributes #0 = { nounwind sanitize_address }
