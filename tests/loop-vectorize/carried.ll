; Each kind of value that one iteration hands to the next.
; RUN: gyre-opt -S -verify-each -passes=loop-vectorize -force-vector-width=4 %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-check --runs 32 %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

; Partial sums may overflow where the total does not.
; CHECK-LABEL: @sum(
; CHECK: add <4 x i32>
; CHECK: @llvm.vector.reduce.add.v4i32(
define i32 @sum(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %s.next = add nsw i32 %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %s.next
}

; `reassoc` lets a sum of floats be reordered.
; CHECK-LABEL: @float_sum(
; CHECK: fadd reassoc <4 x float>
; CHECK: @llvm.vector.reduce.fadd.v4f32(
define float @float_sum(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %s.next, %loop ]
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %a.at
  %s.next = fadd reassoc float %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %s.next
}

; Bytes are added up a vector at a time.
; CHECK-LABEL: @byte_sum(
; CHECK: vector.body:
; CHECK-NOT: phi <4
; CHECK: @llvm.vector.reduce.add.v4i32(
; CHECK: middle:
define i64 @byte_sum(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i64 [ 0, %entry ], [ %s.next, %loop ]
  %a.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %a.at
  %w = zext i8 %x to i64
  %s.next = add i64 %s, %w
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %s.next
}

; The previous value comes from the lane before.
; CHECK-LABEL: @previous(
; CHECK: <i32 3, i32 4, i32 5, i32 6>
define void @previous(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = phi i32 [ 0, %entry ], [ %p.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %p.next = load i32, ptr %b.at
  %d = sub i32 %p.next, %p
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %d, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Of the lanes with the least key, the earliest wins. That needs no fast-math flag.
; CHECK-LABEL: @argmin(
; CHECK: fcmp olt <4 x float>
; CHECK: @llvm.vector.reduce.fmin.v4f32(
; CHECK: @llvm.vector.reduce.umin.v4i32(
define i64 @argmin(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %m = phi float [ 1.0, %entry ], [ %m.next, %loop ]
  %w = phi i64 [ -1, %entry ], [ %w.next, %loop ]
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %a.at
  %less = fcmp olt float %x, %m
  %m.next = select i1 %less, float %x, float %m
  %w.next = select i1 %less, i64 %i, i64 %w
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %w.next
}

; The index is worked out afterwards, so its lanes are as narrow as the data.
; CHECK-LABEL: @last_match(
; CHECK-NOT: <4 x i64>
; CHECK: @llvm.vector.reduce.smax.v4i32(
define i64 @last_match(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %w = phi i64 [ -1, %entry ], [ %w.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %hit = icmp eq i32 %x, 7
  %w.next = select i1 %hit, i64 %i, i64 %w
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %w.next
}
