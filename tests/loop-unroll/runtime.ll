; A remainder runs what is left over. A count of 256 in eight bits does not overflow.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll -unroll-runtime -unroll-runtime-multi-exit -unroll-count=3 %s \
; RUN:   | FileCheck %s --check-prefix=EPILOGUE
; RUN: gyre-opt -verify-each -verify-dom-info -verify-loop-info -verify-loop-lcssa --validate -passes=loop-unroll -unroll-runtime -unroll-runtime-multi-exit -unroll-count=2 \
; RUN:   -unroll-runtime-epilog=false %s | FileCheck %s --check-prefix=PROLOGUE

define void @narrow(ptr %p, i8 noundef %n) {
; EPILOGUE-LABEL: define void @narrow(ptr %p, i8 noundef %n) {
; EPILOGUE-NEXT:  entry:
; EPILOGUE-NEXT:    %0 = add i8 %n, -1
; EPILOGUE-NEXT:    %1 = urem i8 %0, 3
; EPILOGUE-NEXT:    %2 = add i8 %1, 1
; EPILOGUE-NEXT:    %3 = urem i8 %2, 3
; EPILOGUE-NEXT:    %4 = sub i8 %n, %3
; EPILOGUE-NEXT:    %5 = icmp uge i8 %0, 2
; EPILOGUE-NEXT:    %6 = icmp ne i8 %3, 0
; EPILOGUE-NEXT:    br i1 %5, label %loop.unr.preheader, label %loop.preheader
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  loop.unr.preheader:
; EPILOGUE-NEXT:    br label %loop.unr
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  loop.unr:
; EPILOGUE-NEXT:    %i.unr = phi i8 [ %next.unr.2, %loop.unr ], [ 0, %loop.unr.preheader ]
; EPILOGUE-NEXT:    %left = phi i8 [ %left.next.2, %loop.unr ], [ %4, %loop.unr.preheader ]
; EPILOGUE-NEXT:    store volatile i8 %i.unr, ptr %p
; EPILOGUE-NEXT:    %next.unr = add nuw i8 %i.unr, 1
; EPILOGUE-NEXT:    store volatile i8 %next.unr, ptr %p
; EPILOGUE-NEXT:    %next.unr.1 = add nuw i8 %i.unr, 2
; EPILOGUE-NEXT:    store volatile i8 %next.unr.1, ptr %p
; EPILOGUE-NEXT:    %next.unr.2 = add nuw i8 %i.unr, 3
; EPILOGUE-NEXT:    %left.next.2 = add i8 %left, -3
; EPILOGUE-NEXT:    %more.2 = icmp ne i8 %left.next.2, 0
; EPILOGUE-NEXT:    br i1 %more.2, label %loop.unr, label %loop.unr.end, !llvm.loop !0
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  loop.unr.end:
; EPILOGUE-NEXT:    %next.unr.lcssa = phi i8 [ %next.unr.2, %loop.unr ]
; EPILOGUE-NEXT:    br i1 %6, label %loop.preheader, label %done
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  loop.preheader:
; EPILOGUE-NEXT:    %i.ph = phi i8 [ 0, %entry ], [ %next.unr.lcssa, %loop.unr.end ]
; EPILOGUE-NEXT:    br label %loop
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  loop:
; EPILOGUE-NEXT:    %i = phi i8 [ %next, %loop ], [ %i.ph, %loop.preheader ]
; EPILOGUE-NEXT:    store volatile i8 %i, ptr %p
; EPILOGUE-NEXT:    %next = add nuw i8 %i, 1
; EPILOGUE-NEXT:    %more = icmp ne i8 %next, %n
; EPILOGUE-NEXT:    br i1 %more, label %loop, label %done.loopexit, !llvm.loop !1
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  done.loopexit:
; EPILOGUE-NEXT:    br label %done
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  done:
; EPILOGUE-NEXT:    ret void
; EPILOGUE-NEXT:  }
; PROLOGUE-LABEL: define void @narrow(ptr %p, i8 noundef %n) {
; PROLOGUE-NEXT:  entry:
; PROLOGUE-NEXT:    %0 = add i8 %n, -1
; PROLOGUE-NEXT:    %1 = and i8 %n, 1
; PROLOGUE-NEXT:    %2 = icmp ne i8 %1, 0
; PROLOGUE-NEXT:    %3 = icmp uge i8 %0, 1
; PROLOGUE-NEXT:    br i1 %2, label %loop.prol.preheader, label %loop.preheader
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  loop.prol.preheader:
; PROLOGUE-NEXT:    store volatile i8 0, ptr %p
; PROLOGUE-NEXT:    br label %loop.prol.end
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  loop.prol.end:
; PROLOGUE-NEXT:    br i1 %3, label %loop.preheader, label %done
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  loop.preheader:
; PROLOGUE-NEXT:    %i.ph = phi i8 [ 0, %entry ], [ 1, %loop.prol.end ]
; PROLOGUE-NEXT:    br label %loop
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  loop:
; PROLOGUE-NEXT:    %i = phi i8 [ %next.1, %loop ], [ %i.ph, %loop.preheader ]
; PROLOGUE-NEXT:    store volatile i8 %i, ptr %p
; PROLOGUE-NEXT:    %next = add nuw i8 %i, 1
; PROLOGUE-NEXT:    store volatile i8 %next, ptr %p
; PROLOGUE-NEXT:    %next.1 = add nuw i8 %i, 2
; PROLOGUE-NEXT:    %more.1 = icmp ne i8 %next.1, %n
; PROLOGUE-NEXT:    br i1 %more.1, label %loop, label %done.loopexit, !llvm.loop !0
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  done.loopexit:
; PROLOGUE-NEXT:    br label %done
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  done:
; PROLOGUE-NEXT:    ret void
; PROLOGUE-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store volatile i8 %i, ptr %p
  %next = add nuw i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counted exit is the header's, and the unrolled loop tests it once for each group.
define i64 @search(ptr %p, i64 %n) {
; EPILOGUE-LABEL: define i64 @search(ptr %p, i64 %n) {
; EPILOGUE-NEXT:  entry:
; EPILOGUE-NEXT:    %0 = freeze i64 %n
; EPILOGUE-NEXT:    %1 = urem i64 %0, 3
; EPILOGUE-NEXT:    %2 = sub i64 %0, %1
; EPILOGUE-NEXT:    %3 = icmp uge i64 %0, 3
; EPILOGUE-NEXT:    br i1 %3, label %head.unr.preheader, label %head.preheader
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr.preheader:
; EPILOGUE-NEXT:    br label %head.unr
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr:
; EPILOGUE-NEXT:    %i.unr = phi i64 [ %next.unr.2, %head.unr.count.2 ], [ 0, %head.unr.preheader ]
; EPILOGUE-NEXT:    %left = phi i64 [ %left.next.2, %head.unr.count.2 ], [ %2, %head.unr.preheader ]
; EPILOGUE-NEXT:    %at.unr = getelementptr i8, ptr %p, i64 %i.unr
; EPILOGUE-NEXT:    %byte.unr = load i8, ptr %at.unr
; EPILOGUE-NEXT:    %next.unr = add i64 %i.unr, 1
; EPILOGUE-NEXT:    %hit.unr = icmp eq i8 %byte.unr, 0
; EPILOGUE-NEXT:    br i1 %hit.unr, label %done.loopexit1, label %head.unr.count
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr.count:
; EPILOGUE-NEXT:    %at.unr.1 = getelementptr i8, ptr %p, i64 %next.unr
; EPILOGUE-NEXT:    %byte.unr.1 = load i8, ptr %at.unr.1
; EPILOGUE-NEXT:    %next.unr.1 = add i64 %i.unr, 2
; EPILOGUE-NEXT:    %hit.unr.1 = icmp eq i8 %byte.unr.1, 0
; EPILOGUE-NEXT:    br i1 %hit.unr.1, label %done.loopexit1, label %head.unr.count.1
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr.count.1:
; EPILOGUE-NEXT:    %at.unr.2 = getelementptr i8, ptr %p, i64 %next.unr.1
; EPILOGUE-NEXT:    %byte.unr.2 = load i8, ptr %at.unr.2
; EPILOGUE-NEXT:    %next.unr.2 = add i64 %i.unr, 3
; EPILOGUE-NEXT:    %hit.unr.2 = icmp eq i8 %byte.unr.2, 0
; EPILOGUE-NEXT:    br i1 %hit.unr.2, label %done.loopexit1, label %head.unr.count.2
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr.count.2:
; EPILOGUE-NEXT:    %left.next.2 = add i64 %left, -3
; EPILOGUE-NEXT:    %more.2 = icmp ne i64 %left.next.2, 0
; EPILOGUE-NEXT:    br i1 %more.2, label %head.unr, label %head.unr.end, !llvm.loop !4
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.unr.end:
; EPILOGUE-NEXT:    %next.unr.lcssa = phi i64 [ %next.unr.2, %head.unr.count.2 ]
; EPILOGUE-NEXT:    br label %head.preheader
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head.preheader:
; EPILOGUE-NEXT:    %i.ph = phi i64 [ 0, %entry ], [ %next.unr.lcssa, %head.unr.end ]
; EPILOGUE-NEXT:    br label %head
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  head:
; EPILOGUE-NEXT:    %i = phi i64 [ %next, %probe ], [ %i.ph, %head.preheader ]
; EPILOGUE-NEXT:    %end = icmp eq i64 %i, %n
; EPILOGUE-NEXT:    br i1 %end, label %done.loopexit, label %probe
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  probe:
; EPILOGUE-NEXT:    %at = getelementptr i8, ptr %p, i64 %i
; EPILOGUE-NEXT:    %byte = load i8, ptr %at
; EPILOGUE-NEXT:    %next = add i64 %i, 1
; EPILOGUE-NEXT:    %hit = icmp eq i8 %byte, 0
; EPILOGUE-NEXT:    br i1 %hit, label %done.loopexit, label %head, !llvm.loop !5
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  done.loopexit:
; EPILOGUE-NEXT:    %i.lcssa.ph = phi i64 [ %i, %head ], [ %i, %probe ]
; EPILOGUE-NEXT:    br label %done
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  done.loopexit1:
; EPILOGUE-NEXT:    %i.lcssa.ph2 = phi i64 [ %i.unr, %head.unr ], [ %next.unr, %head.unr.count ], [ %next.unr.1, %head.unr.count.1 ]
; EPILOGUE-NEXT:    br label %done
; EPILOGUE-EMPTY:
; EPILOGUE-NEXT:  done:
; EPILOGUE-NEXT:    %i.lcssa = phi i64 [ %i.lcssa.ph, %done.loopexit ], [ %i.lcssa.ph2, %done.loopexit1 ]
; EPILOGUE-NEXT:    ret i64 %i.lcssa
; EPILOGUE-NEXT:  }
; PROLOGUE-LABEL: define i64 @search(ptr %p, i64 %n) {
; PROLOGUE-NEXT:  entry:
; PROLOGUE-NEXT:    %0 = freeze i64 %n
; PROLOGUE-NEXT:    %1 = and i64 %0, 1
; PROLOGUE-NEXT:    %2 = icmp ne i64 %1, 0
; PROLOGUE-NEXT:    br i1 %2, label %head.prol.preheader, label %head.preheader
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head.prol.preheader:
; PROLOGUE-NEXT:    %byte.prol.0 = load i8, ptr %p
; PROLOGUE-NEXT:    %hit.prol.0 = icmp eq i8 %byte.prol.0, 0
; PROLOGUE-NEXT:    br i1 %hit.prol.0, label %done.loopexit1, label %head.prol.count.0
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head.prol.count.0:
; PROLOGUE-NEXT:    br label %head.prol.end
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head.prol.end:
; PROLOGUE-NEXT:    br label %head.preheader
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head.preheader:
; PROLOGUE-NEXT:    %i.ph = phi i64 [ 0, %entry ], [ 1, %head.prol.end ]
; PROLOGUE-NEXT:    br label %head
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head:
; PROLOGUE-NEXT:    %i = phi i64 [ %next.1, %head.1 ], [ %i.ph, %head.preheader ]
; PROLOGUE-NEXT:    %end = icmp eq i64 %i, %n
; PROLOGUE-NEXT:    br i1 %end, label %done.loopexit, label %probe
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  probe:
; PROLOGUE-NEXT:    %at = getelementptr i8, ptr %p, i64 %i
; PROLOGUE-NEXT:    %byte = load i8, ptr %at
; PROLOGUE-NEXT:    %next = add i64 %i, 1
; PROLOGUE-NEXT:    %hit = icmp eq i8 %byte, 0
; PROLOGUE-NEXT:    br i1 %hit, label %done.loopexit, label %head.1
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  head.1:
; PROLOGUE-NEXT:    %at.1 = getelementptr i8, ptr %p, i64 %next
; PROLOGUE-NEXT:    %byte.1 = load i8, ptr %at.1
; PROLOGUE-NEXT:    %next.1 = add i64 %i, 2
; PROLOGUE-NEXT:    %hit.1 = icmp eq i8 %byte.1, 0
; PROLOGUE-NEXT:    br i1 %hit.1, label %done.loopexit, label %head, !llvm.loop !2
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  done.loopexit:
; PROLOGUE-NEXT:    %i.lcssa.ph = phi i64 [ %i, %head ], [ %i, %probe ], [ %next, %head.1 ]
; PROLOGUE-NEXT:    br label %done
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  done.loopexit1:
; PROLOGUE-NEXT:    br label %done
; PROLOGUE-EMPTY:
; PROLOGUE-NEXT:  done:
; PROLOGUE-NEXT:    %i.lcssa = phi i64 [ %i.lcssa.ph, %done.loopexit ], [ 0, %done.loopexit1 ]
; PROLOGUE-NEXT:    ret i64 %i.lcssa
; PROLOGUE-NEXT:  }
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %probe ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %probe
probe:
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %hit = icmp eq i8 %byte, 0
  br i1 %hit, label %done, label %head
done:
  ret i64 %i
}
