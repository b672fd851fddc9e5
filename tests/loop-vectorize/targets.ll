; The function's processor decides the width. An unknown target gets no vectors.
; RUN: gyre-opt -disable-output -passes=loop-vectorize -pass-remarks=loop %s 2>&1 | FileCheck %s --check-prefix=SSE
; RUN: gyre-opt -disable-output -passes=loop-vectorize -pass-remarks=loop -mcpu=x86-64-v3 %s 2>&1 | FileCheck %s --check-prefix=AVX
; RUN: gyre-opt -disable-output -passes=loop-vectorize -pass-remarks=loop -mtriple=aarch64 %s 2>&1 | FileCheck %s --check-prefix=NEON
; RUN: gyre-opt -S -passes=loop-vectorize -mtriple=riscv64 %s | FileCheck %s --check-prefix=NONE
; RUN: gyre-opt -S -passes=loop-vectorize -mattr=-sse2 %s | FileCheck %s --check-prefix=NONE
; RUN: gyre-opt -S -passes=loop-vectorize,loop-vectorize,loop-unroll %s | FileCheck %s --check-prefix=ONCE

; SSE: vectorized with 4 lanes, interleaved 2 times{{$}}
; AVX: vectorized with 8 lanes, interleaved 2 times, and the remainder with 4
; NEON: vectorized with 4 lanes, interleaved 2 times{{$}}
; NONE-NOT: x i32>
; ONCE-COUNT-2: store <4 x i32>
; ONCE-NOT: store <
; ONCE: store i32
; ONCE-NOT: store

target triple = "x86_64-unknown-linux-gnu"

define void @copy(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b.at
  %y = add i32 %x, 1
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %a.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
