; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=gvn %s | FileCheck %s
; Loads whose values are known on some or all of the ways to them.
target triple = "x86_64-pc-linux-gnu"

declare void @unknown()

define i32 @one_way_lacks_it(ptr %p, i1 %c) {
; CHECK-LABEL: define i32 @one_way_lacks_it(ptr %p, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %set, label %join.reload
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join.reload:
; CHECK-NEXT:    %v.pre = load i32, ptr %p
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %v = phi i32 [ 1, %set ], [ %v.pre, %join.reload ]
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
entry:
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @may_not_be_reached(ptr %p, i1 %c, i1 %d) {
; CHECK-LABEL: define i32 @may_not_be_reached(ptr %p, i1 %c, i1 %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %set, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    br i1 %d, label %read, label %skip
; CHECK-EMPTY:
; CHECK-NEXT:  read:
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    ret i32 %v
; CHECK-EMPTY:
; CHECK-NEXT:  skip:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
entry:
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %p
  br label %join
join:
  br i1 %d, label %read, label %skip
read:
  %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}

define i32 @loaded_on_both_ways(ptr %p, i1 %c) {
; CHECK-LABEL: define i32 @loaded_on_both_ways(ptr %p, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %left, label %right
; CHECK-EMPTY:
; CHECK-NEXT:  left:
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  right:
; CHECK-NEXT:    %b = load i32, ptr %p
; CHECK-NEXT:    %twice = add i32 %b, %b
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %x = phi i32 [ %a, %left ], [ %twice, %right ]
; CHECK-NEXT:    %v = phi i32 [ %a, %left ], [ %b, %right ]
; CHECK-NEXT:    %sum = add i32 %x, %v
; CHECK-NEXT:    ret i32 %sum
; CHECK-NEXT:  }
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p, !range !0
  br label %join
right:
  %b = load i32, ptr %p
  %twice = add i32 %b, %b
  br label %join
join:
  %x = phi i32 [ %a, %left ], [ %twice, %right ]
  %v = load i32, ptr %p
  %sum = add i32 %x, %v
  ret i32 %sum
}

define void @prefix_sums(ptr %a, i64 %n) {
; CHECK-LABEL: define void @prefix_sums(ptr %a, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %v.pre = load i32, ptr %a
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 1, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %v = phi i32 [ %v.pre, %entry ], [ %w, %loop ]
; CHECK-NEXT:    %before = add i64 %i, -1
; CHECK-NEXT:    %from = getelementptr i32, ptr %a, i64 %before
; CHECK-NEXT:    %w = add i32 %v, 3
; CHECK-NEXT:    %to = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 %w, ptr %to
; CHECK-NEXT:    %next = add i64 %i, 1
; CHECK-NEXT:    %more = icmp ult i64 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %before = add i64 %i, -1
  %from = getelementptr i32, ptr %a, i64 %before
  %v = load i32, ptr %from
  %w = add i32 %v, 3
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %w, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @reloaded_after_a_rare_call(ptr %p, i32 %n) {
; CHECK-LABEL: define void @reloaded_after_a_rare_call(ptr %p, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %len.pre = load i32, ptr %p
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %len = phi i32 [ %len.pre, %entry ], [ %new, %push ]
; CHECK-NEXT:    %full = icmp eq i32 %len, 64
; CHECK-NEXT:    br i1 %full, label %grow, label %push
; CHECK-EMPTY:
; CHECK-NEXT:  grow:
; CHECK-NEXT:    call void @unknown()
; CHECK-NEXT:    %old.pre = load i32, ptr %p
; CHECK-NEXT:    br label %push
; CHECK-EMPTY:
; CHECK-NEXT:  push:
; CHECK-NEXT:    %old = phi i32 [ %len, %loop ], [ %old.pre, %grow ]
; CHECK-NEXT:    %new = add i32 %old, 1
; CHECK-NEXT:    store i32 %new, ptr %p
; CHECK-NEXT:    %more = icmp ult i32 %new, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %len = load i32, ptr %p
  %full = icmp eq i32 %len, 64
  br i1 %full, label %grow, label %push
grow:
  call void @unknown()
  br label %push
push:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{i32 0, i32 8}
