; Each pattern of access, and the tests that guard it.
; RUN: gyre-opt -S -verify-each -passes=loop-vectorize -force-vector-width=4 %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: gyre-check --runs 32 %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

; One comparison of the distance, which an update in place passes.
; CHECK-LABEL: @may_overlap(
; CHECK: icmp ugt i64 {{.*}}, 14
; CHECK: load <4 x i32>
; CHECK: store <4 x i32>
define void @may_overlap(ptr %a, ptr %b, i64 noundef %n) {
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

; A load from the far end is turned round.
; CHECK-LABEL: @reversed(
; CHECK: load <4 x i32>
; CHECK: <i32 3, i32 2, i32 1, i32 0>
define void @reversed(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = sub i64 %n, %i
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %b.at
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; One load serves both fields.
; CHECK-LABEL: @fields(
; CHECK: load <8 x i32>
; CHECK: <i32 0, i32 2, i32 4, i32 6>
; CHECK: <i32 1, i32 3, i32 5, i32 7>
define void @fields(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = shl i64 %i, 1
  %k = or disjoint i64 %j, 1
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %b.at
  %second.at = getelementptr inbounds i32, ptr %b, i64 %k
  %y = load i32, ptr %second.at
  %z = sub i32 %x, %y
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %z, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Fields that are treated alike stay together.
; CHECK-LABEL: @records(
; CHECK: load <8 x i32>
; CHECK-NOT: shufflevector
; CHECK: add <8 x i32> {{.*}}, <i32 1, i32 2, i32 1, i32 2,
; CHECK: store <8 x i32>
define void @records(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = shl i64 %i, 1
  %k = or disjoint i64 %j, 1
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %b.at
  %second.at = getelementptr inbounds i32, ptr %b, i64 %k
  %y = load i32, ptr %second.at
  %p = add i32 %x, 1
  %q = add i32 %y, 2
  %a.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %p, ptr %a.at
  %other.at = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 %q, ptr %other.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No lane is stored that the scalar loop leaves alone.
; CHECK-LABEL: @conditional(
; CHECK: call void @llvm.masked.store.v4i32.p0(
define void @conditional(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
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

; The stride is tested to be one element.
; CHECK-LABEL: @strided(
; CHECK: icmp eq i64 {{.*}}, 4
; CHECK: load <4 x i32>
define void @strided(ptr noalias %a, ptr noalias %b, i64 noundef %n, i64 noundef %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = mul i64 %i, %step
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %b.at
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The bound is loaded once, if no store can reach it. The scalar loop still loads it each time.
; CHECK-LABEL: @loaded_bound(
; CHECK: store <4 x i64>
; CHECK: {{^}}loop:
; CHECK: load i64, ptr %bound
define void @loaded_bound(ptr %a, ptr %bound) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %a.at
  %n = load i64, ptr %bound
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; What one vector stores, the next takes from a register.
; CHECK-LABEL: @relayed(
; CHECK: vector.body:
; CHECK: phi <4 x i32>
; CHECK-NOT: load
; CHECK: store <4 x i32>
define void @relayed(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.at
  %y = add i32 %x, 1
  %j = add i64 %i, 4
  %later.at = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %y, ptr %later.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Bytes are added as bytes.
; CHECK-LABEL: @saturated(
; CHECK: @llvm.uadd.sat.v4i8(
define void @saturated(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %a.at
  %b.at = getelementptr inbounds i8, ptr %b, i64 %i
  %y = load i8, ptr %b.at
  %p = zext i8 %x to i32
  %q = zext i8 %y to i32
  %s = add i32 %p, %q
  %over = icmp sgt i32 %s, 255
  %m = select i1 %over, i32 255, i32 %s
  %z = trunc i32 %m to i8
  store i8 %z, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
