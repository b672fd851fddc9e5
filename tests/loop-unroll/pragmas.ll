; A pragma is honoured, or a remark says why not.
; RUN: gyre-opt -passes=loop-unroll -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll -pragma-unroll-threshold=4294967295 -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ABSURD

; CHECK: remark{{.*}}@full,{{.*}}unrolled all 500 iterations
; CHECK: remark{{.*}}@full_unknown,{{.*}}cannot unroll as the loop's pragma asks: the trip count is not a constant
; CHECK: remark{{.*}}@absurd,{{.*}}pragma asks: 500000000 copies would have a size of 1000000002, which -pragma-unroll-threshold=16384
; CHECK: remark{{.*}}@counted,{{.*}}unrolled by a factor of 3, with an epilogue
; CHECK: remark{{.*}}@no_runtime,{{.*}}unrolled by a factor of 3{{$}}
; CHECK: remark{{.*}}@enabled,{{.*}}unrolled by a factor of 8, with an epilogue
; CHECK: remark{{.*}}@disabled,{{.*}}metadata turns unrolling off
; CHECK: remark{{.*}}@not_forced,{{.*}}metadata turns unrolling off
; CHECK: remark{{.*}}@small,{{.*}}which -unroll-threshold=5 does not allow, {{.*}}optimized for size
; CHECK: remark{{.*}}@small,{{.*}}which -unroll-partial-threshold=0 does not allow
; CHECK: remark{{.*}}@small_but_asked,{{.*}}unrolled all 6 iterations
; CHECK: remark{{.*}}@together,{{.*}}pragma asks: a factor of 3 needs a remainder, which a convergent call rules out
; CHECK: remark{{.*}}@together_evenly,{{.*}}unrolled by a factor of 3{{$}}
; CHECK: remark{{.*}}@unique,{{.*}}pragma asks: the loop cannot be copied: it has a call that must not be duplicated
; ABSURD: @absurd,{{.*}}500000000 copies would take the function past the limit

declare void @meet() convergent
declare void @once() noduplicate

define void @full(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 500
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @full_unknown(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @absurd(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 500000000
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @counted(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

define void @no_runtime(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

define void @enabled(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

define void @disabled(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

define void @not_forced(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !5
done:
  ret void
}

define void @small(ptr %p, i32 noundef %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @small_but_asked(ptr %p, i32 noundef %n) minsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 6
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @together(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  call void @meet()
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

define void @together_evenly(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  call void @meet()
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 300
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

define void @unique(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  call void @once()
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.full"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 3}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.count", i32 3}, !{!"llvm.loop.unroll.runtime.disable"}}
!3 = distinct !{!3, !{!"llvm.loop.unroll.enable"}, !{!"llvm.loop.disable_nonforced"}}
!4 = distinct !{!4, !{!"llvm.loop.unroll.disable"}}
!5 = distinct !{!5, !{!"llvm.loop.disable_nonforced"}}
