; What rustc and clang leave around loops, and the forms that the loop passes are given instead.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=instcombine %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)

define void @range_iterator(i64 %n) {
; CHECK-LABEL: define void @range_iterator(i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %step, %body ]
; CHECK-NEXT:    %more = icmp ult i64 %i, %n
; CHECK-NEXT:    br i1 %more, label %body, label %end
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %step = add nuw i64 %i, 1
; CHECK-NEXT:    call void @use(i64 %i)
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  end:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  %step = add nuw i64 %i, 1
  %next = select i1 %more, i64 %step, i64 %i
  %tag = select i1 %more, i64 1, i64 0
  %some = trunc nuw i64 %tag to i1
  br i1 %some, label %body, label %end
body:
  call void @use(i64 %i)
  br label %head
end:
  ret void
}

define void @slice_iterator(ptr nonnull %first, ptr %last) {
; CHECK-LABEL: define void @slice_iterator(ptr nonnull %first, ptr %last) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %p = phi ptr [ %first, %entry ], [ %step, %body ]
; CHECK-NEXT:    %done = icmp eq ptr %p, %last
; CHECK-NEXT:    br i1 %done, label %end, label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %step = getelementptr inbounds i8, ptr %p, i64 8
; CHECK-NEXT:    %value = load i64, ptr %p
; CHECK-NEXT:    call void @use(i64 %value)
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  end:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %p = phi ptr [ %first, %entry ], [ %next, %body ]
  %done = icmp eq ptr %p, %last
  %step = getelementptr inbounds i64, ptr %p, i64 1
  %next = select i1 %done, ptr %p, ptr %step
  %item = select i1 %done, ptr null, ptr %p
  %address = ptrtoint ptr %item to i64
  %none = icmp eq i64 %address, 0
  br i1 %none, label %end, label %body
body:
  %value = load i64, ptr %item
  call void @use(i64 %value)
  br label %head
end:
  ret void
}

define i64 @slice_length(ptr %p, i64 %n) {
; CHECK-LABEL: define i64 @slice_length(ptr %p, i64 %n) {
; CHECK-NEXT:    ret i64 %n
; CHECK-NEXT:  }
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  %high = ptrtoint ptr %end to i64
  %low = ptrtoint ptr %p to i64
  %bytes = sub nuw i64 %high, %low
  %length = udiv exact i64 %bytes, 4
  ret i64 %length
}

define i8 @promoted(i8 %a, i8 %b) {
; CHECK-LABEL: define i8 @promoted(i8 %a, i8 %b) {
; CHECK-NEXT:    %r = add i8 %a, %b
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add nsw i32 %x, %y
  %r = trunc i32 %sum to i8
  ret i8 %r
}

define ptr @provenance_is_kept(ptr %p) {
; CHECK-LABEL: define ptr @provenance_is_kept(ptr %p) {
; CHECK-NEXT:    %address = ptrtoint ptr %p to i64
; CHECK-NEXT:    %q = inttoptr i64 %address to ptr
; CHECK-NEXT:    ret ptr %q
; CHECK-NEXT:  }
  %address = ptrtoint ptr %p to i64
  %q = inttoptr i64 %address to ptr
  ret ptr %q
}

define <2 x i8> @vectors_are_only_simplified(<2 x i8> %x) {
; CHECK-LABEL: define <2 x i8> @vectors_are_only_simplified(<2 x i8> %x) {
; CHECK-NEXT:    %b = mul <2 x i8> %x, splat (i8 4)
; CHECK-NEXT:    ret <2 x i8> %b
; CHECK-NEXT:  }
  %a = add <2 x i8> %x, zeroinitializer
  %b = mul <2 x i8> %a, splat (i8 4)
  ret <2 x i8> %b
}

define void @weights_follow_the_swap(i1 %c) {
; CHECK-LABEL: define void @weights_follow_the_swap(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %end, label %rare, !prof !1
; CHECK-EMPTY:
; CHECK-NEXT:  rare:
; CHECK-NEXT:    call void @use(i64 0)
; CHECK-NEXT:    br label %end
; CHECK-EMPTY:
; CHECK-NEXT:  end:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %not = xor i1 %c, true
  br i1 %not, label %rare, label %end, !prof !0
rare:
  call void @use(i64 0)
  br label %end
end:
  ret void
}

; CHECK: !"branch_weights", i32 99, i32 1}
!0 = !{!"branch_weights", i32 1, i32 99}
