; Each refusal names its cause, and what would help.
; RUN: gyre-opt -disable-output -verify-each -passes=loop-vectorize -pass-remarks=loop -pass-remarks-missed=loop %s 2>&1 \
; RUN:   | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @log(i64)

; CHECK: @call, loop %loop: there is no vector form of the call of @log
define void @call(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  call void @log(i64 %i)
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @volatile, loop %loop: each iteration must make its own volatile or atomic access to %a
define void @volatile(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  store volatile i64 %i, ptr %a
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @recurrence, loop %loop: each iteration needs the one before it, to compute %h
define i32 @recurrence(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %t = mul i32 %h, 31
  %h.next = add i32 %t, %x
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %h.next
}

; CHECK: @strict, loop %loop: another order of the floating-point operations would change %s in %loop; {{.*}} -ffast-math
define float @strict(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %s.next, %loop ]
  %a.at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %a.at
  %s.next = fadd float %s, %x
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %s.next
}

; CHECK: @prefix_sum, loop %loop: an exit or a store needs each intermediate state of %s
define void @prefix_sum(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %s.next = add i32 %s, %x
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %s.next, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @dependence, loop %loop: an iteration depends on the one before it, through %a
define void @dependence(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %j = add i64 %i, 1
  %later.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %x, ptr %later.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @scattered, loop %loop: no test before the loop can tell whether another access overlaps %a in %loop; {{.*}}`__restrict`
define void @scattered(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  %j = load i64, ptr %b.at
  %a.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @conditional_scatter, loop %loop: a vector loop cannot make the conditional access to %a
define void @conditional_scatter(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  %j = load i64, ptr %b.at
  %c = icmp sgt i64 %j, 0
  br i1 %c, label %then, label %latch
then:
  %a.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %a.at
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @unknown_size, loop %loop: the loop may stop early, and it may not be safe to read ahead in %a
define i64 @unknown_size(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %hit = icmp eq i32 %x, 7
  br i1 %hit, label %done, label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; CHECK: @short, loop %loop: the loop runs at most 2 times
define void @short(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @small, loop %loop: a vector loop would need tests or a remainder
define void @small(ptr noalias %a, ptr noalias %b, i64 noundef %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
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

; CHECK: @costly, loop %loop: {{.*}} lanes are estimated to {{.*}}, mostly because of {{.*}}; compile for avx2
define void @costly(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %latch
then:
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %a.at
  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No `restrict` can part an array from itself.
; CHECK: @histogram, loop %loop: two iterations may use the same element of %counts in %loop{{$}}
define void @histogram(ptr noalias %counts, ptr noalias %keys, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %keys, i64 %i
  %key = load i64, ptr %at
  %slot = getelementptr i32, ptr %counts, i64 %key
  %old = load i32, ptr %slot
  %new = add i32 %old, 1
  store i32 %new, ptr %slot
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The call matters more than the variable in memory that comes before it.
; CHECK: @prepared_call, loop %loop: there is no vector form of the call through a pointer
define void @prepared_call(ptr %callee, i64 %n) {
entry:
  %slot = alloca i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void %callee(ptr %slot)
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
