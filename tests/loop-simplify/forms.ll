; Each loop gets a preheader, one latch and exits of its own, where its edges can be split.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop-simplify,verify<domtree>,verify<loops>' %s | FileCheck %s

declare i1 @coin()
declare void @work()
declare i32 @personality(...)

define void @everything_missing(i1 %a) {
; CHECK-LABEL: define void @everything_missing(i1 %a) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %a, label %loop.preheader, label %side
; CHECK-EMPTY:
; CHECK-NEXT:  side:
; CHECK-NEXT:    %b = call i1 @coin()
; CHECK-NEXT:    br i1 %b, label %loop.preheader, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    %x.ph = phi i32 [ 0, %entry ], [ 1, %side ]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %x = phi i32 [ %x.ph, %loop.preheader ], [ %x.ph1, %loop.backedge ]
; CHECK-NEXT:    %c = call i1 @coin()
; CHECK-NEXT:    br i1 %c, label %loop.backedge, label %again
; CHECK-EMPTY:
; CHECK-NEXT:  again:
; CHECK-NEXT:    %d = icmp eq i32 %x, 2
; CHECK-NEXT:    br i1 %d, label %loop.backedge, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  loop.backedge:
; CHECK-NEXT:    %x.ph1 = phi i32 [ 3, %again ], [ 2, %loop ]
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %a, label %loop, label %side
side:
  %b = call i1 @coin()
  br i1 %b, label %loop, label %done
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %side ], [ 2, %loop ], [ 3, %again ]
  %c = call i1 @coin()
  br i1 %c, label %loop, label %again
again:
  %d = icmp eq i32 %x, 2
  br i1 %d, label %loop, label %done
done:
  ret void
}

define i32 @two_loops_one_header(i32 %n) {
; CHECK-LABEL: define i32 @two_loops_one_header(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %head.outer
; CHECK-EMPTY:
; CHECK-NEXT:  head.outer:
; CHECK-NEXT:    %i.ph = phi i32 [ 0, %entry ], [ %next, %outer ]
; CHECK-NEXT:    br label %head
; CHECK-EMPTY:
; CHECK-NEXT:  head:
; CHECK-NEXT:    %busy = call i1 @coin()
; CHECK-NEXT:    br i1 %busy, label %head, label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    %next = add i32 %i.ph, 1
; CHECK-NEXT:    %more = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %more, label %head.outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 %i.ph
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i, %head ], [ %next, %outer ]
  %busy = call i1 @coin()
  br i1 %busy, label %head, label %outer
outer:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %i
}

define void @shared_landing_pad() personality ptr @personality {
; CHECK-LABEL: define void @shared_landing_pad() personality ptr @personality {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    invoke void @work()
; CHECK-NEXT:            to label %loop.preheader unwind label %pad.split-lp
; CHECK-EMPTY:
; CHECK-NEXT:  loop.preheader:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    invoke void @work()
; CHECK-NEXT:            to label %loop unwind label %pad.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  pad.loopexit:
; CHECK-NEXT:    %exception.split = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad.split-lp:
; CHECK-NEXT:    %exception.split1 = landingpad { ptr, i32 }
; CHECK-NEXT:            cleanup
; CHECK-NEXT:    br label %pad
; CHECK-EMPTY:
; CHECK-NEXT:  pad:
; CHECK-NEXT:    %exception = phi { ptr, i32 } [ %exception.split, %pad.loopexit ], [ %exception.split1, %pad.split-lp ]
; CHECK-NEXT:    resume { ptr, i32 } %exception
; CHECK-NEXT:  }
entry:
  invoke void @work() to label %loop unwind label %pad
loop:
  invoke void @work() to label %loop unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

define void @computed_entry(ptr %to) {
; CHECK-LABEL: define void @computed_entry(ptr %to) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    indirectbr ptr %to, [label %loop, label %done]
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %c = call i1 @coin()
; CHECK-NEXT:    br i1 %c, label %loop, label %done.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  indirectbr ptr %to, [label %loop, label %done]
loop:
  %c = call i1 @coin()
  br i1 %c, label %loop, label %done
done:
  ret void
}
