; A value that may have `undef` bits is frozen before a new `switch`.
; RUN: gyre-opt -verify-each -passes=simplifycfg %s | FileCheck %s
; CHECK: [[X:%.*]] = freeze i32 %x
; CHECK: switch i32 [[X]]

target triple = "x86_64-unknown-linux-gnu"

declare void @t(i32)
define i32 @f(i32 %y) {
  %u = and i32 undef, 256
  %x = or i32 %u, %y
  %a = icmp eq i32 %x, 1
  br i1 %a, label %A, label %n1
n1:
  %b = icmp eq i32 %x, 2
  br i1 %b, label %B, label %n2
n2:
  %c = icmp eq i32 %x, 3
  br i1 %c, label %C, label %D
A: ret i32 11
B: ret i32 52
C: ret i32 33
D: ret i32 0
}
