; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -verify-each -passes='loop(licm)' %s | FileCheck %s
; Storing back what was loaded loses bits and spreads poison, so no reader may see the difference.
target triple = "x86_64-pc-linux-gnu"

define i8 @one_bit(i32 noundef %n, i64 noundef %index) {
; CHECK-LABEL: define i8 @one_bit(i32 noundef %n, i64 noundef %index) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca [4 x i8], align 2
; CHECK-NEXT:    %second = getelementptr i8, ptr %slot, i64 1
; CHECK-NEXT:    store i8 6, ptr %slot
; CHECK-NEXT:    store i8 0, ptr %second
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %rare = icmp eq i32 %i, 1000
; CHECK-NEXT:    br i1 %rare, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i1 true, ptr %slot
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %element = getelementptr i8, ptr %slot, i64 %index
; CHECK-NEXT:    %v = load i8, ptr %slot
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
entry:
  %slot = alloca [4 x i8], align 2
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 6, ptr %slot
  store i8 0, ptr %second
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, 1000
  br i1 %rare, label %set, label %latch
set:
  store i1 true, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %element = getelementptr i8, ptr %slot, i64 %index
  %v = load i8, ptr %slot
  ret i8 %v
}

define i8 @half_poison(i32 noundef %n, i64 noundef %index) {
; CHECK-LABEL: define i8 @half_poison(i32 noundef %n, i64 noundef %index) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca [4 x i8], align 2
; CHECK-NEXT:    %second = getelementptr i8, ptr %slot, i64 1
; CHECK-NEXT:    store i8 6, ptr %slot
; CHECK-NEXT:    store i8 poison, ptr %second
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %rare = icmp eq i32 %i, 1000
; CHECK-NEXT:    br i1 %rare, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i16 1, ptr %slot
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %element = getelementptr i8, ptr %slot, i64 %index
; CHECK-NEXT:    %v = load i8, ptr %slot
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
entry:
  %slot = alloca [4 x i8], align 2
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 6, ptr %slot
  store i8 poison, ptr %second
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, 1000
  br i1 %rare, label %set, label %latch
set:
  store i16 1, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %element = getelementptr i8, ptr %slot, i64 %index
  %v = load i8, ptr %slot
  ret i8 %v
}

define i8 @same_type(i32 noundef %n, i64 noundef %index) {
; CHECK-LABEL: define i8 @same_type(i32 noundef %n, i64 noundef %index) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca [4 x i8], align 2
; CHECK-NEXT:    %second = getelementptr i8, ptr %slot, i64 1
; CHECK-NEXT:    store i8 6, ptr %slot
; CHECK-NEXT:    store i8 0, ptr %second
; CHECK-NEXT:    %0 = load i8, ptr %slot, align 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %1 = phi i8 [ %0, %entry ], [ %2, %latch ]
; CHECK-NEXT:    %rare = icmp eq i32 %i, 1000
; CHECK-NEXT:    br i1 %rare, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %2 = phi i8 [ %1, %loop ], [ 1, %set ]
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %3 = phi i8 [ %2, %latch ]
; CHECK-NEXT:    store i8 %3, ptr %slot, align 1
; CHECK-NEXT:    %element = getelementptr i8, ptr %slot, i64 %index
; CHECK-NEXT:    %v = load i8, ptr %element
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
entry:
  %slot = alloca [4 x i8], align 2
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 6, ptr %slot
  store i8 0, ptr %second
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, 1000
  br i1 %rare, label %set, label %latch
set:
  store i8 1, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %element = getelementptr i8, ptr %slot, i64 %index
  %v = load i8, ptr %element
  ret i8 %v
}

define i8 @apart(i32 noundef %n, i64 noundef %index) {
; CHECK-LABEL: define i8 @apart(i32 noundef %n, i64 noundef %index) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca [4 x i8], align 2
; CHECK-NEXT:    %second = getelementptr i8, ptr %slot, i64 1
; CHECK-NEXT:    store i8 6, ptr %slot
; CHECK-NEXT:    store i8 0, ptr %second
; CHECK-NEXT:    %0 = load i1, ptr %slot, align 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %1 = phi i1 [ %0, %entry ], [ %2, %latch ]
; CHECK-NEXT:    %rare = icmp eq i32 %i, 1000
; CHECK-NEXT:    br i1 %rare, label %set, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %2 = phi i1 [ %1, %loop ], [ true, %set ]
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %3 = phi i1 [ %2, %latch ]
; CHECK-NEXT:    store i1 %3, ptr %slot, align 1
; CHECK-NEXT:    %element = getelementptr i8, ptr %slot, i64 %index
; CHECK-NEXT:    %v = load i8, ptr %second
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
entry:
  %slot = alloca [4 x i8], align 2
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 6, ptr %slot
  store i8 0, ptr %second
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %rare = icmp eq i32 %i, 1000
  br i1 %rare, label %set, label %latch
set:
  store i1 true, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %element = getelementptr i8, ptr %slot, i64 %index
  %v = load i8, ptr %second
  ret i8 %v
}
