; A phi takes `undef` only for a constant of which no part is poison.
; RUN: gyre-opt -S -passes=sccp %s | FileCheck %s

; CHECK-LABEL: @lane(
; CHECK: ret <2 x i8> %merged
define <2 x i8> @lane(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %merged = phi <2 x i8> [ undef, %entry ], [ <i8 7, i8 poison>, %arm ]
  ret <2 x i8> %merged
}

; CHECK-LABEL: @field(
; CHECK: ret { i8, i8 } %merged
define { i8, i8 } @field(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %merged = phi { i8, i8 } [ undef, %entry ], [ { i8 poison, i8 7 }, %arm ]
  ret { i8, i8 } %merged
}

; CHECK-LABEL: @defined(
; CHECK: ret <2 x i8> <i8 7, i8 8>
define <2 x i8> @defined(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %merged = phi <2 x i8> [ undef, %entry ], [ <i8 7, i8 8>, %arm ]
  ret <2 x i8> %merged
}
