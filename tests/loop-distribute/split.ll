; Statements are freed from a recurrence only where they can then be vectorized.
; RUN: gyre-opt -disable-output -verify-each -passes=loop-distribute -pass-remarks=loop -pass-remarks-missed=loop %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: gyre-opt -S -verify-each -passes=loop-vectorize %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll --check-prefix=VECTOR
; RUN: gyre-check --runs 32 %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

; VECTOR-LABEL: @beside(
; VECTOR: fdiv <4 x float>
; VECTOR: mul i32
; CHECK: @beside, loop %loop: moved 1 of the stores to a loop that has no recurrence
define i32 @beside(ptr noalias %a, ptr noalias %b, i64 noundef %n, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  %c.at = getelementptr inbounds i32, ptr %c, i64 %i
  %v = load i32, ptr %c.at
  %t = mul i32 %h, 31
  %h.next = add i32 %t, %v
  %b.at = getelementptr inbounds float, ptr %b, i64 %i
  %x = load float, ptr %b.at
  %y = fdiv float 1.0, %x
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  store float %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %h.next
}

; The free statement reads what the recurrence has stored, so it comes second.
; VECTOR-LABEL: @after(
; VECTOR: fmul float
; VECTOR: fdiv <4 x float>
; CHECK: @after, loop %loop: moved 1 of the stores
define void @after(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi float [ 1.0, %entry ], [ %h.next, %loop ]
  %h.next = fmul float %h, 3.0
  %own.at = getelementptr inbounds float, ptr %b, i64 %i
  store float %h.next, ptr %own.at
  %b.at = getelementptr inbounds float, ptr %b, i64 %i
  %x = load float, ptr %b.at
  %y = fdiv float 1.0, %x
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  store float %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @tied, loop %loop: every store is tied to the recurrence
define void @tied(ptr noalias %a, ptr noalias %b, i64 noundef %n, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  %c.at = getelementptr inbounds i32, ptr %c, i64 %i
  %v = load i32, ptr %c.at
  %t = mul i32 %h, 31
  %h.next = add i32 %t, %v
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %h.next, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @cheap, loop %loop: vectorizing the free statements would save only
define i32 @cheap(ptr noalias %a, ptr noalias %b, i64 noundef %n, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  %c.at = getelementptr inbounds i32, ptr %c, i64 %i
  %v = load i32, ptr %c.at
  %t = mul i32 %h, 31
  %h.next = add i32 %t, %v
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %h.next
}

; Each loop would freeze a poison element to a number of its own.
; CHECK: @frozen, loop %loop: every store is tied to the recurrence
define i32 @frozen(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %b.at
  %f = freeze i32 %v
  %t = mul i32 %h, 31
  %h.next = add i32 %t, %f
  %x = sitofp i32 %f to float
  %y = fdiv float 1.0, %x
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  store float %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %h.next
}
