; With no remainder, each exit keeps its test only in the copies that may take it.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll -unroll-count=4 %s | FileCheck %s

define void @divisible(ptr %p) {
; CHECK-LABEL: define void @divisible(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop ]
; CHECK-NEXT:    store volatile i32 %i, ptr %p
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    store volatile i32 %next, ptr %p
; CHECK-NEXT:    %next.1 = add nuw i32 %i, 2
; CHECK-NEXT:    store volatile i32 %next.1, ptr %p
; CHECK-NEXT:    %next.2 = add nuw i32 %i, 3
; CHECK-NEXT:    store volatile i32 %next.2, ptr %p
; CHECK-NEXT:    %next.3 = add nuw i32 %i, 4
; CHECK-NEXT:    %more.3 = icmp ne i32 %next.3, 100
; CHECK-NEXT:    br i1 %more.3, label %loop, label %done, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @indivisible(ptr %p) {
; CHECK-LABEL: define void @indivisible(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop.2 ]
; CHECK-NEXT:    store volatile i32 %i, ptr %p
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    store volatile i32 %next, ptr %p
; CHECK-NEXT:    %next.1 = add nuw i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 102
; CHECK-NEXT:    br i1 %more.1, label %loop.2, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.2:
; CHECK-NEXT:    store volatile i32 %next.1, ptr %p
; CHECK-NEXT:    %next.2 = add nuw i32 %i, 3
; CHECK-NEXT:    store volatile i32 %next.2, ptr %p
; CHECK-NEXT:    %next.3 = add nuw i32 %i, 4
; CHECK-NEXT:    br label %loop, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 102
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @even(ptr %p, i32 noundef %n) {
; CHECK-LABEL: define void @even(ptr %p, i32 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %even = shl i32 %n, 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop.2 ]
; CHECK-NEXT:    store volatile i32 %i, ptr %p
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    store volatile i32 %next, ptr %p
; CHECK-NEXT:    %next.1 = add nuw i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, %even
; CHECK-NEXT:    br i1 %more.1, label %loop.2, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.2:
; CHECK-NEXT:    store volatile i32 %next.1, ptr %p
; CHECK-NEXT:    %next.2 = add nuw i32 %i, 3
; CHECK-NEXT:    store volatile i32 %next.2, ptr %p
; CHECK-NEXT:    %next.3 = add nuw i32 %i, 4
; CHECK-NEXT:    %more.3 = icmp ne i32 %next.3, %even
; CHECK-NEXT:    br i1 %more.3, label %loop, label %done, !llvm.loop !4
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %even = shl i32 %n, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %even
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @unknown(ptr %p, i32 noundef %n) {
; CHECK-LABEL: define void @unknown(ptr %p, i32 noundef %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.3, %loop.3 ]
; CHECK-NEXT:    store volatile i32 %i, ptr %p
; CHECK-NEXT:    %next = add nuw i32 %i, 1
; CHECK-NEXT:    %more = icmp ne i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop.1, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.1:
; CHECK-NEXT:    store volatile i32 %next, ptr %p
; CHECK-NEXT:    %next.1 = add nuw i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, %n
; CHECK-NEXT:    br i1 %more.1, label %loop.2, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.2:
; CHECK-NEXT:    store volatile i32 %next.1, ptr %p
; CHECK-NEXT:    %next.2 = add nuw i32 %i, 3
; CHECK-NEXT:    %more.2 = icmp ne i32 %next.2, %n
; CHECK-NEXT:    br i1 %more.2, label %loop.3, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.3:
; CHECK-NEXT:    store volatile i32 %next.2, ptr %p
; CHECK-NEXT:    %next.3 = add nuw i32 %i, 4
; CHECK-NEXT:    %more.3 = icmp ne i32 %next.3, %n
; CHECK-NEXT:    br i1 %more.3, label %loop, label %done, !llvm.loop !6
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
