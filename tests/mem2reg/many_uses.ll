; A load with many uses takes its value from a slot that is promoted later.
; RUN: gyre-opt -S -verify-each -passes=mem2reg %s | FileCheck %s --implicit-check-not=freeze --implicit-check-not=load

declare void @use(...)

; CHECK: call void (...) @use(i8 %x, i8 %x,
define void @chain(i8 %x) {
  %last = alloca i8
  %first = alloca i8
  store i8 %x, ptr %first
  %copied = load i8, ptr %first
  store i8 %copied, ptr %last
  %v = load i8, ptr %last
  call void (...) @use(
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v,
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v,
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v,
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v,
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v,
    i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v, i8 %v)
  ret void
}
