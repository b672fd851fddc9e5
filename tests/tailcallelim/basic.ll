; Recursion that becomes a loop, and calls that must stay as they are.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=tailcallelim %s | FileCheck %s

declare void @keep(ptr)
declare i32 @other(i32)
declare i32 @mark(ptr) returns_twice

define i32 @factorial(i32 %n, i32 %base) {
; CHECK-LABEL: define i32 @factorial(i32 %n, i32 %base) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  entry.recurse:
; CHECK-NEXT:    %n.tr = phi i32 [ %n, %entry ], [ %less, %more ]
; CHECK-NEXT:    %accumulator = phi i32 [ 1, %entry ], [ %product, %more ]
; CHECK-NEXT:    %last = icmp slt i32 %n.tr, 2
; CHECK-NEXT:    br i1 %last, label %done, label %more
; CHECK-EMPTY:
; CHECK-NEXT:  more:
; CHECK-NEXT:    %less = add nsw i32 %n.tr, -1
; CHECK-NEXT:    %product = mul i32 %n.tr, %accumulator
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %result = phi i32 [ %base, %entry.recurse ]
; CHECK-NEXT:    %0 = mul i32 %accumulator, %result
; CHECK-NEXT:    ret i32 %0
; CHECK-NEXT:  }
entry:
  %last = icmp slt i32 %n, 2
  br i1 %last, label %done, label %more
more:
  %less = add nsw i32 %n, -1
  %rest = call i32 @factorial(i32 %less, i32 %base)
  %product = mul nsw i32 %n, %rest
  br label %done
done:
  %result = phi i32 [ %base, %entry ], [ %product, %more ]
  ret i32 %result
}

define i32 @marked(i32 %n) {
; CHECK-LABEL: define i32 @marked(i32 %n) {
; CHECK-NEXT:    %result = tail call i32 @other(i32 %n)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = call i32 @other(i32 %n)
  ret i32 %result
}

; Each level reads the slot of the level above.
define i32 @borrows_the_frame(ptr captures(none) %above, i32 %n) {
; CHECK-LABEL: define i32 @borrows_the_frame(ptr captures(none) %above, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    store i32 %n, ptr %slot
; CHECK-NEXT:    %last = icmp eq i32 %n, 0
; CHECK-NEXT:    br i1 %last, label %done, label %more
; CHECK-EMPTY:
; CHECK-NEXT:  more:
; CHECK-NEXT:    %less = add i32 %n, -1
; CHECK-NEXT:    %rest = call i32 @borrows_the_frame(ptr %slot, i32 %less)
; CHECK-NEXT:    ret i32 %rest
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %seen = load i32, ptr %above
; CHECK-NEXT:    ret i32 %seen
; CHECK-NEXT:  }
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @borrows_the_frame(ptr %slot, i32 %less)
  ret i32 %rest
done:
  %seen = load i32, ptr %above
  ret i32 %seen
}

define i32 @frame_escapes(i32 %n) {
; CHECK-LABEL: define i32 @frame_escapes(i32 %n) {
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @keep(ptr %slot)
; CHECK-NEXT:    %result = call i32 @frame_escapes(i32 %n)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %slot = alloca i32
  call void @keep(ptr %slot)
  %result = call i32 @frame_escapes(i32 %n)
  ret i32 %result
}

define i32 @returns_twice(ptr %buffer) {
; CHECK-LABEL: define i32 @returns_twice(ptr %buffer) {
; CHECK-NEXT:    %again = call i32 @mark(ptr %buffer)
; CHECK-NEXT:    %result = call i32 @other(i32 %again)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %again = call i32 @mark(ptr %buffer)
  %result = call i32 @other(i32 %again)
  ret i32 %result
}

define weak i32 @interposable(i32 %n) {
; CHECK-LABEL: define weak i32 @interposable(i32 %n) {
; CHECK-NEXT:    %result = tail call i32 @interposable(i32 %n)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = call i32 @interposable(i32 %n)
  ret i32 %result
}

define i32 @variadic(i32 %n, ...) {
; CHECK-LABEL: define i32 @variadic(i32 %n, ...) {
; CHECK-NEXT:    %result = tail call i32 (i32, ...) @variadic(i32 %n, i32 1)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = call i32 (i32, ...) @variadic(i32 %n, i32 1)
  ret i32 %result
}

define i32 @convergent(i32 %n) convergent {
; CHECK-LABEL: define i32 @convergent(i32 %n) convergent {
; CHECK-NEXT:    %result = tail call i32 @convergent(i32 %n)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = call i32 @convergent(i32 %n)
  ret i32 %result
}

define i32 @disabled(i32 %n) "disable-tail-calls"="true" {
; CHECK-LABEL: define i32 @disabled(i32 %n) "disable-tail-calls"="true" {
; CHECK-NEXT:    %result = call i32 @disabled(i32 %n)
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
  %result = call i32 @disabled(i32 %n)
  ret i32 %result
}

define i32 @two_operations(i32 %n) {
; CHECK-LABEL: define i32 @two_operations(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  entry.recurse:
; CHECK-NEXT:    %n.tr = phi i32 [ %n, %entry ], [ %less, %add ]
; CHECK-NEXT:    %accumulator = phi i32 [ 0, %entry ], [ %sum, %add ]
; CHECK-NEXT:    %less = add i32 %n.tr, -1
; CHECK-NEXT:    switch i32 %n.tr, label %add [
; CHECK-NEXT:      i32 0, label %done
; CHECK-NEXT:      i32 7, label %multiply
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  add:
; CHECK-NEXT:    %sum = add i32 %accumulator, 3
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  multiply:
; CHECK-NEXT:    %b = call i32 @two_operations(i32 %less)
; CHECK-NEXT:    %product = mul i32 %b, 5
; CHECK-NEXT:    %0 = add i32 %accumulator, %product
; CHECK-NEXT:    ret i32 %0
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %1 = add i32 %accumulator, 1
; CHECK-NEXT:    ret i32 %1
; CHECK-NEXT:  }
entry:
  %less = add i32 %n, -1
  switch i32 %n, label %add [ i32 0, label %done
                              i32 7, label %multiply ]
add:
  %a = call i32 @two_operations(i32 %less)
  %sum = add i32 %a, 3
  ret i32 %sum
multiply:
  %b = call i32 @two_operations(i32 %less)
  %product = mul i32 %b, 5
  ret i32 %product
done:
  ret i32 1
}
