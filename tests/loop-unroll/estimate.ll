; A loop over the threshold is still unrolled if enough of it would fold.
; RUN: gyre-opt -passes=loop-unroll-full -unroll-threshold=4 -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll-full -unroll-threshold=4 -unroll-max-iteration-count-to-analyze=5 \
; RUN:   -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=NONE --allow-empty
; RUN: gyre-opt -passes=loop-unroll-full -unroll-threshold=4 -unroll-max-percent-threshold-boost=100 \
; RUN:   -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=NONE --allow-empty

; CHECK: remark{{.*}}@known,{{.*}}unrolled all 6 iterations
; NONE-NOT: remark

@sparse = constant [6 x i32] [i32 0, i32 3, i32 0, i32 5, i32 0, i32 7]
@changing = global [6 x i32] [i32 0, i32 3, i32 0, i32 5, i32 0, i32 7]

define i32 @known(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr @sparse, i64 %i
  %weight = load i32, ptr %at
  %term = mul i32 %x, %weight
  %total = add i32 %sum, %term
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

define i32 @unknown(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr @changing, i64 %i
  %weight = load i32, ptr %at
  %term = mul i32 %x, %weight
  %total = add i32 %sum, %term
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}
