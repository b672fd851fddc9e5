; What a lane does for an iteration that skips an instruction must be harmless, and change nothing.
; RUN: gyre-opt -verify-each --validate -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1 %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@flags = global [64 x i32] zeroinitializer
@table = global [128 x i32] zeroinitializer

; The base may be poison if no flag is set, so the address starts from the object.
; CHECK-LABEL: @speculated(
; CHECK-NOT: getelementptr i8, ptr %base
; CHECK: getelementptr i8, ptr @table
; CHECK-NOT: getelementptr i8, ptr %base
; CHECK: loop.resume:
define void @speculated(i64 %k) {
entry:
  %base = getelementptr inbounds i32, ptr @table, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %read, label %latch
read:
  %from = getelementptr i32, ptr %base, i64 %i
  %entry.value = load i32, ptr %from
  br label %latch
latch:
  %value = phi i32 [ %entry.value, %read ], [ 0, %loop ]
  store i32 %value, ptr %at
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @read_ahead(
; CHECK-NOT: getelementptr i8, ptr %base
; CHECK: getelementptr i8, ptr @table
; CHECK-NOT: getelementptr i8, ptr %base
; CHECK: loop.resume:
define void @read_ahead(i64 %k) {
entry:
  %base = getelementptr inbounds i32, ptr @table, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %read, label %exit
read:
  %from = getelementptr i32, ptr %base, i64 %i
  %value = load i32, ptr %from
  %is.end = icmp eq i32 %value, 7
  br i1 %is.end, label %exit, label %latch
latch:
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @either_store(
; CHECK-NOT: getelementptr i8, ptr %base
; CHECK-NOT: getelementptr i8, ptr %other
; CHECK: store <4 x i32>
define void @either_store(i64 noundef %k) {
entry:
  %base = getelementptr inbounds i32, ptr @table, i64 %k
  %other = getelementptr nuw i32, ptr @table, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %yes, label %no
yes:
  %one = getelementptr i32, ptr %base, i64 %i
  store i32 1, ptr %one
  br label %latch
no:
  %two = getelementptr i32, ptr %other, i64 %i
  store i32 2, ptr %two
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; No divisor of one bit is safe for every dividend.
; CHECK-LABEL: @signed_bit(
; CHECK-NOT: sdiv <4 x i1>
define void @signed_bit(i1 %divisor) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %latch, label %divide
divide:
  %quotient = sdiv i1 %is.set, %divisor
  br label %latch
latch:
  %bit = phi i1 [ %quotient, %divide ], [ false, %loop ]
  %value = zext i1 %bit to i32
  store i32 %value, ptr %at
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A total of -0.0 to which nothing is added stays that.
; CHECK-LABEL: @untouched_total(
; CHECK: select <4 x i1> {{.*}}, <4 x float> splat (float -0.000000e+00)
; CHECK-NEXT: fadd reassoc <4 x float>
define float @untouched_total(float %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %sum = phi float [ %start, %entry ], [ %sum.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br i1 %is.set, label %add, label %latch
add:
  %term = sitofp i32 %flag to float
  %more = fadd reassoc nsz float %sum, %term
  br label %latch
latch:
  %sum.next = phi float [ %more, %add ], [ %sum, %loop ]
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum.next
}

; The first value is the start, even if the step is infinite.
; CHECK-LABEL: @infinite_step(
; CHECK: [[STEP:%.+]] = select <4 x i1> {{.*}}, <4 x float> zeroinitializer
; CHECK: fmul reassoc <4 x float> %{{.*}}, [[STEP]]
define void @infinite_step() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %x = phi float [ 1.0, %entry ], [ %x.next, %latch ]
  %at = getelementptr i32, ptr @flags, i64 %i
  %flag = load i32, ptr %at
  %is.set = icmp ne i32 %flag, 0
  br label %latch
latch:
  store float %x, ptr %at
  %x.next = fadd fast float %x, 0x7FF0000000000000
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
