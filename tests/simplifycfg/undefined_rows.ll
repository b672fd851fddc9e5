; Rows that are all `undef` or poison need no table, which a scalable vector could not be in.
; RUN: gyre-opt -S -verify-each -passes='simplifycfg<switch-to-lookup>' %s \
; RUN:   | FileCheck %s --implicit-check-not=switch.table

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

declare void @use(<vscale x 4 x i16>)

; CHECK-LABEL: define void @scalable(
; CHECK: call void @use(<vscale x 4 x i16> undef)
define void @scalable(i8 %x) {
entry:
  switch i8 %x, label %none [ i8 0, label %zero
                              i8 1, label %one
                              i8 2, label %two ]
zero:
  br label %join
one:
  br label %join
two:
  br label %join
join:
  %row = phi <vscale x 4 x i16> [ poison, %zero ], [ undef, %one ], [ poison, %two ]
  call void @use(<vscale x 4 x i16> %row)
  ret void
none:
  ret void
}
