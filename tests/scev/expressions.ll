; Recurrences of any degree, with their ranges and last values.
; RUN: gyre-opt -passes='print<scalar-evolution>' -disable-output %s 2>&1 | FileCheck %s

; CHECK: -->  {0,+,1}<%loop> U: [0,10) S: [0,10) Exits: 9 LoopDispositions: { %loop: Computable }
; CHECK: -->  {0,+,1,+,2}<%loop> {{.*}} Exits: 81
; CHECK: -->  {0,+,1,+,6,+,6}<%loop> {{.*}} Exits: 729

define void @powers() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %i, %i
  %cube = mul i32 %square, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}
