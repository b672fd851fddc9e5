; A loop is counted by simulation only if every run must compute the same values.
; RUN: gyre-opt -passes='print<scalar-evolution>' -scalar-evolution-classify-expressions=false -disable-output %s 2>&1 | FileCheck %s

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

@whole = constant [4 x i8] [i8 1, i8 2, i8 3, i8 0]
@holed = constant [4 x i8] [i8 1, i8 2, i8 3, i8 undef]

; CHECK-LABEL: counts for: @exact
; CHECK-NEXT: Loop %loop: backedge-taken count is i32 4
define void @exact() {
entry:
  br label %loop
loop:
  %x = phi double [ 1.0, %entry ], [ %next, %loop ]
  %next = fmul nnan double %x, 3.0
  %more = fcmp olt double %next, 100.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @contracted
; CHECK-NEXT: Loop %loop: Unpredictable backedge-taken count.
define void @contracted() {
entry:
  br label %loop
loop:
  %x = phi double [ 1.0, %entry ], [ %next, %loop ]
  %next = fmul contract double %x, 3.0
  %more = fcmp olt double %next, 100.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @reciprocal
; CHECK-NEXT: Loop %loop: Unpredictable backedge-taken count.
define void @reciprocal() {
entry:
  br label %loop
loop:
  %x = phi double [ 100.0, %entry ], [ %next, %loop ]
  %next = fdiv arcp double %x, 3.0
  %more = fcmp ogt double %next, 1.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @frozen_lane
; CHECK-NEXT: Loop %loop: Unpredictable backedge-taken count.
define void @frozen_lane() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %v = insertelement <2 x i32> <i32 0, i32 poison>, i32 %x, i32 0
  %f = freeze <2 x i32> %v
  %lane = extractelement <2 x i32> %f, i32 1
  %triple = mul i32 %x, 3
  %next = add i32 %triple, %lane
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @whole_bytes
; CHECK-NEXT: Loop %loop: backedge-taken count is i32 2
define void @whole_bytes() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr @whole, i32 %x
  %pair = load i16, ptr %at, align 1
  %next = add i32 %x, 1
  %more = icmp ugt i16 %pair, 255
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: counts for: @undef_byte
; CHECK-NEXT: Loop %loop: Unpredictable backedge-taken count.
define void @undef_byte() {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr @holed, i32 %x
  %pair = load i16, ptr %at, align 1
  %next = add i32 %x, 1
  %more = icmp ugt i16 %pair, 255
  br i1 %more, label %loop, label %done
done:
  ret void
}
