; --explain gives a trip count in plain words, or what hid it.
; RUN: gyre-opt --explain -disable-output %s 2>&1 | FileCheck %s

declare i1 @again()

; CHECK-LABEL: @span
; CHECK-NEXT: loop %loop: runs %n - %from times
define void @span(i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @whole_range
; CHECK-NEXT: loop %loop: runs 4294967296 times
define void @whole_range() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @endless
; CHECK-NEXT: loop %loop: never leaves
define void @endless() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 true, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @search
; CHECK-NEXT: loop %loop: runs at most 16 times; an exit depends on memory that is read in %loop
define void @search(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %other = icmp ne i32 %x, %n
  %inside = icmp ult i32 %next, 16
  %more = and i1 %inside, %other
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reloaded
; CHECK-NEXT: loop %loop: trip count unknown: an exit depends on a value, which each iteration reads again in %loop
define void @reloaded(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %limit = load i32, ptr %p
  %more = icmp ne i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @in_memory
; CHECK-NEXT: loop %loop: trip count unknown: the exit test reads a local variable from memory; run sroa
define void @in_memory(i32 %n) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr %slot
  %x = load i32, ptr %slot
  %more = icmp ne i32 %x, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @asks
; CHECK-NEXT: loop %loop: trip count unknown: an exit depends on the result of @again in %loop
define void @asks() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @squares
; CHECK-NEXT: loop %loop: trip count unknown: an exit depends on %i, which is not known to change by a fixed step
define void @squares(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = mul i32 %i, %i
  %more = icmp ne i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @strides
; CHECK-NEXT: loop %loop: trip count unknown: the counter is not known to reach the exit in %loop without wrapping
define void @strides(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 6
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @floats
; CHECK-NEXT: loop %loop: trip count unknown: the exit in %loop compares floating-point values
define void @floats(float %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %x = sitofp i32 %next to float
  %more = fcmp olt float %x, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @triangle
; CHECK-NEXT: loop %outer: runs 10 times
; CHECK-NEXT: loop %inner: runs %i + 1 times
define void @triangle() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %short = icmp ne i32 %j, %i
  br i1 %short, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, 10
  br i1 %more, label %outer, label %done
done:
  ret void
}

; CHECK-LABEL: @tangled
; CHECK-NEXT: cycles with several entries, which no loop pass touches: 1
define void @tangled(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br label %a
}

; CHECK-LABEL: @large_unsigned_constants
; CHECK-NEXT: runs min(200, %n) + %m / 130 + 1 times
define void @large_unsigned_constants(i8 %n, i8 %m) {
entry:
  %least = call i8 @llvm.umin.i8(i8 %n, i8 200)
  %share = udiv i8 %m, 130
  %last = add i8 %least, %share
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: note: no pass ran
