; Edges that decide a later branch, and each reason to leave one alone.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=jump-threading %s | FileCheck %s

declare void @work(i32)
declare void @barrier() convergent
declare void @once() noduplicate

; The branch above the edge says that the pointer is not null.
define i32 @niche(ptr %p, ptr %r) {
; CHECK-LABEL: define i32 @niche(ptr %p, ptr %r) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %has = icmp ne ptr %p, null
; CHECK-NEXT:    br i1 %has, label %join.thread, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join.thread:
; CHECK-NEXT:    br label %found
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %none = icmp eq ptr %r, null
; CHECK-NEXT:    br i1 %none, label %fail, label %found
; CHECK-EMPTY:
; CHECK-NEXT:  found:
; CHECK-NEXT:    %q = phi ptr [ %r, %join ], [ %p, %join.thread ]
; CHECK-NEXT:    %v = load i32, ptr %q
; CHECK-NEXT:    ret i32 %v
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    ret i32 -1
; CHECK-NEXT:  }
entry:
  %has = icmp ne ptr %p, null
  br i1 %has, label %join, label %other
other:
  call void @work(i32 0)
  br label %join
join:
  %q = phi ptr [ %p, %entry ], [ %r, %other ]
  %none = icmp eq ptr %q, null
  br i1 %none, label %fail, label %found
found:
  %v = load i32, ptr %q
  ret i32 %v
fail:
  ret i32 -1
}

; A byte is never the value that stands for "none", so both edges decide.
define i32 @range_of_input(i1 %c, i8 %byte) {
; CHECK-LABEL: define i32 @range_of_input(i1 %c, i8 %byte) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %wide = zext i8 %byte to i32
; CHECK-NEXT:    br i1 %c, label %join, label %none
; CHECK-EMPTY:
; CHECK-NEXT:  none:
; CHECK-NEXT:    br label %join.thread
; CHECK-EMPTY:
; CHECK-NEXT:  join.thread:
; CHECK-NEXT:    call void @work(i32 1114112)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    call void @work(i32 %wide)
; CHECK-NEXT:    br label %some
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    ret i32 %wide
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
entry:
  %wide = zext i8 %byte to i32
  br i1 %c, label %join, label %none
none:
  br label %join
join:
  %item = phi i32 [ %wide, %entry ], [ 1114112, %none ]
  call void @work(i32 %item)
  switch i32 %item, label %some [ i32 1114112, label %done ]
some:
  ret i32 %item
done:
  ret i32 0
}

; The phi is one block above the branch that it decides.
define void @two_blocks(i1 %c, i1 %d, i32 %x) {
; CHECK-LABEL: define void @two_blocks(i1 %c, i1 %d, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %first.thread, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %first
; CHECK-EMPTY:
; CHECK-NEXT:  first.thread:
; CHECK-NEXT:    br i1 %d, label %second.thread, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  second.thread:
; CHECK-NEXT:    br label %one
; CHECK-EMPTY:
; CHECK-NEXT:  first:
; CHECK-NEXT:    br i1 %d, label %second, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  second:
; CHECK-NEXT:    %is.one = icmp eq i32 %x, 1
; CHECK-NEXT:    br i1 %is.one, label %one, label %out
; CHECK-EMPTY:
; CHECK-NEXT:  one:
; CHECK-NEXT:    %tag = phi i32 [ %x, %second ], [ 1, %second.thread ]
; CHECK-NEXT:    call void @work(i32 %tag)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  out:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %first, label %other
other:
  call void @work(i32 0)
  br label %first
first:
  %tag = phi i32 [ 1, %entry ], [ %x, %other ]
  br i1 %d, label %second, label %out
second:
  %is.one = icmp eq i32 %tag, 1
  br i1 %is.one, label %one, label %out
one:
  call void @work(i32 %tag)
  ret void
out:
  ret void
}

; The first trip is known to go left, but a copy of the header would be a second way into the loop.
define void @header_stays(i32 %n) {
; CHECK-LABEL: define void @header_stays(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    %first = icmp eq i32 %i, 0
; CHECK-NEXT:    br i1 %first, label %left, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  left:
; CHECK-NEXT:    call void @work(i32 0)
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %head, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %left, label %latch
left:
  call void @work(i32 0)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; `undef` decides nothing.
define void @undef_input(i1 %c, i1 %d) {
; CHECK-LABEL: define void @undef_input(i1 %c, i1 %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %join, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %bits = phi i32 [ undef, %entry ], [ 7, %other ]
; CHECK-NEXT:    %fixed = freeze i32 %bits
; CHECK-NEXT:    %small = icmp ult i32 %fixed, 4
; CHECK-NEXT:    br i1 %small, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @work(i32 %fixed)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %bits = phi i32 [ undef, %entry ], [ 7, %other ]
  %fixed = freeze i32 %bits
  %small = icmp ult i32 %fixed, 4
  br i1 %small, label %yes, label %no
yes:
  call void @work(i32 %fixed)
  ret void
no:
  ret void
}

define void @convergent_stays(i1 %c, i1 %d) convergent {
; CHECK-LABEL: define void @convergent_stays(i1 %c, i1 %d) convergent {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %join, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %go = phi i1 [ true, %entry ], [ %d, %other ]
; CHECK-NEXT:    call void @barrier()
; CHECK-NEXT:    br i1 %go, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %go = phi i1 [ true, %entry ], [ %d, %other ]
  call void @barrier()
  br i1 %go, label %yes, label %no
yes:
  call void @work(i32 1)
  ret void
no:
  ret void
}

define void @noduplicate_stays(i1 %c, i1 %d) {
; CHECK-LABEL: define void @noduplicate_stays(i1 %c, i1 %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %join, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %go = phi i1 [ true, %entry ], [ %d, %other ]
; CHECK-NEXT:    call void @once()
; CHECK-NEXT:    br i1 %go, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %go = phi i1 [ true, %entry ], [ %d, %other ]
  call void @once()
  br i1 %go, label %yes, label %no
yes:
  call void @work(i32 1)
  ret void
no:
  ret void
}

define void @too_large_for_size(i1 %c, i1 %d) optsize {
; CHECK-LABEL: define void @too_large_for_size(i1 %c, i1 %d) optsize {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %join, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %go = phi i1 [ true, %entry ], [ %d, %other ]
; CHECK-NEXT:    call void @work(i32 2)
; CHECK-NEXT:    call void @work(i32 3)
; CHECK-NEXT:    call void @work(i32 4)
; CHECK-NEXT:    br i1 %go, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %go = phi i1 [ true, %entry ], [ %d, %other ]
  call void @work(i32 2)
  call void @work(i32 3)
  call void @work(i32 4)
  br i1 %go, label %yes, label %no
yes:
  call void @work(i32 1)
  ret void
no:
  ret void
}
