; Copies keep totals of their own, if the operation may be regrouped.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=loop-unroll -unroll-count=2 -unroll-add-parallel-reductions %s | FileCheck %s

define i32 @difference(i32 %start, i32 %term) {
; CHECK-LABEL: define i32 @difference(i32 %start, i32 %term) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi i32 [ %start, %entry ], [ %new, %loop ]
; CHECK-NEXT:    %total = phi i32 [ 0, %entry ], [ %new.1, %loop ]
; CHECK-NEXT:    %new = sub i32 %sum, %term
; CHECK-NEXT:    %new.1 = sub i32 %total, %term
; CHECK-NEXT:    %next.1 = add i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 100
; CHECK-NEXT:    br i1 %more.1, label %loop, label %done, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = phi i32 [ %new, %loop ]
; CHECK-NEXT:    %1 = phi i32 [ %new.1, %loop ]
; CHECK-NEXT:    %2 = add i32 %0, %1
; CHECK-NEXT:    ret i32 %2
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %new, %loop ]
  %new = sub nsw i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

define i32 @alternating(i32 %start, i32 %term) {
; CHECK-LABEL: define i32 @alternating(i32 %start, i32 %term) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi i32 [ %start, %entry ], [ %sum, %loop ]
; CHECK-NEXT:    %next.1 = add i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 100
; CHECK-NEXT:    br i1 %more.1, label %loop, label %done, !llvm.loop !2
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %new.lcssa = phi i32 [ %sum, %loop ]
; CHECK-NEXT:    ret i32 %new.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %new, %loop ]
  %new = sub i32 %term, %sum
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

define float @loose(float %start, float %term) {
; CHECK-LABEL: define float @loose(float %start, float %term) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi float [ %start, %entry ], [ %new, %loop ]
; CHECK-NEXT:    %total = phi float [ -0.000000e+00, %entry ], [ %new.1, %loop ]
; CHECK-NEXT:    %new = fadd reassoc float %sum, %term
; CHECK-NEXT:    %new.1 = fadd reassoc float %total, %term
; CHECK-NEXT:    %next.1 = add i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 100
; CHECK-NEXT:    br i1 %more.1, label %loop, label %done, !llvm.loop !4
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = phi float [ %new, %loop ]
; CHECK-NEXT:    %1 = phi float [ %new.1, %loop ]
; CHECK-NEXT:    %2 = fadd reassoc float %0, %1
; CHECK-NEXT:    ret float %2
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %start, %entry ], [ %new, %loop ]
  %new = fadd reassoc nnan float %sum, %term
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret float %new
}

define <2 x float> @lanes(<2 x float> %start, <2 x float> %term) {
; CHECK-LABEL: define <2 x float> @lanes(<2 x float> %start, <2 x float> %term) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi <2 x float> [ %start, %entry ], [ %new, %loop ]
; CHECK-NEXT:    %total = phi <2 x float> [ splat (float 1.000000e+00), %entry ], [ %new.1, %loop ]
; CHECK-NEXT:    %new = fmul reassoc <2 x float> %sum, %term
; CHECK-NEXT:    %new.1 = fmul reassoc <2 x float> %total, %term
; CHECK-NEXT:    %next.1 = add i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 100
; CHECK-NEXT:    br i1 %more.1, label %loop, label %done, !llvm.loop !6
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %0 = phi <2 x float> [ %new, %loop ]
; CHECK-NEXT:    %1 = phi <2 x float> [ %new.1, %loop ]
; CHECK-NEXT:    %2 = fmul reassoc <2 x float> %0, %1
; CHECK-NEXT:    ret <2 x float> %2
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x float> [ %start, %entry ], [ %new, %loop ]
  %new = fmul reassoc <2 x float> %sum, %term
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret <2 x float> %new
}

define float @strict(float %start, float %term) {
; CHECK-LABEL: define float @strict(float %start, float %term) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:    %sum = phi float [ %start, %entry ], [ %new.1, %loop ]
; CHECK-NEXT:    %new = fadd float %sum, %term
; CHECK-NEXT:    %new.1 = fadd float %new, %term
; CHECK-NEXT:    %next.1 = add i32 %i, 2
; CHECK-NEXT:    %more.1 = icmp ne i32 %next.1, 100
; CHECK-NEXT:    br i1 %more.1, label %loop, label %done, !llvm.loop !8
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %new.lcssa = phi float [ %new.1, %loop ]
; CHECK-NEXT:    ret float %new.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %start, %entry ], [ %new, %loop ]
  %new = fadd float %sum, %term
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret float %new
}
