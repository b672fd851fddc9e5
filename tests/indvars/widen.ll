; Extensions go where no narrow operation on the way to them can wrap.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='indvars' %s | FileCheck %s --check-prefixes=CHECK,WIDE
; RUN: gyre-opt -verify-each --validate -passes='indvars' -indvars-widen-indvars=false -disable-lftr %s | FileCheck %s --check-prefixes=CHECK,NARROW

target datalayout = "e-i64:64-n8:16:32:64"

define void @offset(ptr %p, i32 %n, i32 %k) {
; WIDE-LABEL: define void @offset(ptr %p, i32 %n, i32 %k) {
; WIDE-NEXT:  entry:
; WIDE-NEXT:    %enter = icmp sgt i32 %n, 0
; WIDE-NEXT:    br i1 %enter, label %loop.preheader, label %skip
; WIDE-EMPTY:
; WIDE-NEXT:  loop.preheader:
; WIDE-NEXT:    %0 = sext i32 %k to i64
; WIDE-NEXT:    %1 = sext i32 %n to i64
; WIDE-NEXT:    br label %loop
; WIDE-EMPTY:
; WIDE-NEXT:  loop:
; WIDE-NEXT:    %i.wide = phi i64 [ %next.wide, %loop ], [ 0, %loop.preheader ]
; WIDE-NEXT:    %j.wide = add nsw i64 %i.wide, %0
; WIDE-NEXT:    %at = getelementptr i8, ptr %p, i64 %j.wide
; WIDE-NEXT:    store i8 0, ptr %at
; WIDE-NEXT:    %next.wide = add nsw i64 %i.wide, 1
; WIDE-NEXT:    %more = icmp ne i64 %next.wide, %1
; WIDE-NEXT:    br i1 %more, label %loop, label %done
; WIDE-EMPTY:
; WIDE-NEXT:  done:
; WIDE-NEXT:    ret void
; WIDE-EMPTY:
; WIDE-NEXT:  skip:
; WIDE-NEXT:    ret void
; WIDE-NEXT:  }
; NARROW-LABEL: define void @offset(ptr %p, i32 %n, i32 %k) {
; NARROW-NEXT:  entry:
; NARROW-NEXT:    %enter = icmp sgt i32 %n, 0
; NARROW-NEXT:    br i1 %enter, label %loop.preheader, label %skip
; NARROW-EMPTY:
; NARROW-NEXT:  loop.preheader:
; NARROW-NEXT:    br label %loop
; NARROW-EMPTY:
; NARROW-NEXT:  loop:
; NARROW-NEXT:    %i = phi i32 [ %next, %loop ], [ 0, %loop.preheader ]
; NARROW-NEXT:    %j = add nsw i32 %i, %k
; NARROW-NEXT:    %w = sext i32 %j to i64
; NARROW-NEXT:    %at = getelementptr i8, ptr %p, i64 %w
; NARROW-NEXT:    store i8 0, ptr %at
; NARROW-NEXT:    %next = add nuw nsw i32 %i, 1
; NARROW-NEXT:    %more = icmp slt i32 %next, %n
; NARROW-NEXT:    br i1 %more, label %loop, label %done
; NARROW-EMPTY:
; NARROW-NEXT:  done:
; NARROW-NEXT:    ret void
; NARROW-EMPTY:
; NARROW-NEXT:  skip:
; NARROW-NEXT:    ret void
; NARROW-NEXT:  }
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %loop, label %skip
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = add nsw i32 %i, %k
  %w = sext i32 %j to i64
  %at = getelementptr i8, ptr %p, i64 %w
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
skip:
  ret void
}

define void @may_wrap(ptr %p, i32 %n, i32 %k) {
; CHECK-LABEL: define void @may_wrap(ptr %p, i32 %n, i32 %k) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %j = add i32 %i, %k
; CHECK-NEXT:    %w = sext i32 %j to i64
; CHECK-NEXT:    %at = getelementptr i8, ptr %p, i64 %w
; CHECK-NEXT:    store i8 0, ptr %at
; CHECK-NEXT:    %next = add nuw nsw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = add i32 %i, %k
  %w = sext i32 %j to i64
  %at = getelementptr i8, ptr %p, i64 %w
  store i8 0, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @cursor(ptr %p) {
; WIDE-LABEL: define void @cursor(ptr %p) {
; WIDE-NEXT:  entry:
; WIDE-NEXT:    br label %loop
; WIDE-EMPTY:
; WIDE-NEXT:  loop:
; WIDE-NEXT:    %i.wide = phi i64 [ 0, %entry ], [ %next.wide, %loop ]
; WIDE-NEXT:    %at = getelementptr i8, ptr %p, i64 %i.wide
; WIDE-NEXT:    %c = load i8, ptr %at
; WIDE-NEXT:    %is.wide = icmp slt i8 %c, 0
; WIDE-NEXT:    %step.wide = select i1 %is.wide, i64 2, i64 1
; WIDE-NEXT:    %next.wide = add nsw i64 %i.wide, %step.wide
; WIDE-NEXT:    %more = icmp ne i8 %c, 0
; WIDE-NEXT:    br i1 %more, label %loop, label %done
; WIDE-EMPTY:
; WIDE-NEXT:  done:
; WIDE-NEXT:    ret void
; WIDE-NEXT:  }
; NARROW-LABEL: define void @cursor(ptr %p) {
; NARROW-NEXT:  entry:
; NARROW-NEXT:    br label %loop
; NARROW-EMPTY:
; NARROW-NEXT:  loop:
; NARROW-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; NARROW-NEXT:    %w = sext i32 %i to i64
; NARROW-NEXT:    %at = getelementptr i8, ptr %p, i64 %w
; NARROW-NEXT:    %c = load i8, ptr %at
; NARROW-NEXT:    %is.wide = icmp slt i8 %c, 0
; NARROW-NEXT:    %step = select i1 %is.wide, i32 2, i32 1
; NARROW-NEXT:    %next = add nsw i32 %i, %step
; NARROW-NEXT:    %more = icmp ne i8 %c, 0
; NARROW-NEXT:    br i1 %more, label %loop, label %done
; NARROW-EMPTY:
; NARROW-NEXT:  done:
; NARROW-NEXT:    ret void
; NARROW-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %w
  %c = load i8, ptr %at
  %is.wide = icmp slt i8 %c, 0
  %step = select i1 %is.wide, i32 2, i32 1
  %next = add nsw i32 %i, %step
  %more = icmp ne i8 %c, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
