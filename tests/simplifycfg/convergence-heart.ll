; A block with a convergence heart is not merged into its predecessor.
; RUN: gyre-opt -verify-each -passes=simplifycfg %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK: h:
; CHECK-LABEL: @g(
; CHECK: h:

target triple = "x86_64-unknown-linux-gnu"

declare void @cv() convergent
declare void @t(i32)
define void @f(i1 %c) convergent {
e:
  %t = call token @llvm.experimental.convergence.entry()
  br label %h
h:
  %l = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %t)]
  call void @cv() ["convergencectrl"(token %l)]
  br i1 false, label %h, label %x
x:
  ret void
}
define void @g(i1 %c) convergent {
e:
  %t = call token @llvm.experimental.convergence.entry()
  call void @cv() ["convergencectrl"(token %t)]
  br label %h
h:
  %l = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %t)]
  call void @cv() ["convergencectrl"(token %l)]
  ret void
}
