; A `bitcast` may stand between a `musttail` call and its `ret`.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: musttail call ptr @g(
; CHECK-NEXT: [[R:%.*]] = bitcast
; CHECK-NEXT: ret ptr [[R]]

target triple = "x86_64-unknown-linux-gnu"

declare ptr @g(i32)
define ptr @f(i32 %x){ %r = musttail call ptr @g(i32 %x)
%b = bitcast ptr %r to ptr
ret ptr %b}
define ptr @m(i32 %x){ %r = musttail call ptr @f(i32 %x)
ret ptr %r}
