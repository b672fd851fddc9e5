; A scalar that stays beside its lane must agree with it, which `arcp` does not promise.
; RUN: gyre-opt -S -verify-each -passes=slp-vectorizer -slp-threshold=-100 %s | FileCheck %s

; CHECK-LABEL: define double @inexact_stays(
; CHECK-NOT: fdiv arcp <2 x double>
; CHECK-LABEL: define double @inexact_goes(
; CHECK: fdiv arcp <2 x double>
; CHECK-LABEL: define double @exact_stays(
; CHECK: fdiv <2 x double>

target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define double @inexact_stays(ptr noalias %in, ptr noalias %out) {
  %in.1 = getelementptr double, ptr %in, i64 1
  %out.1 = getelementptr double, ptr %out, i64 1
  %x = load double, ptr %in
  %y = load double, ptr %in.1
  %p = fdiv arcp double 3.0, %x
  %q = fdiv arcp double 3.0, %y
  store double %p, ptr %out
  store double %q, ptr %out.1
  ret double %p
}

define double @inexact_goes(ptr noalias %in, ptr noalias %out) {
  %in.1 = getelementptr double, ptr %in, i64 1
  %out.1 = getelementptr double, ptr %out, i64 1
  %x = load double, ptr %in
  %y = load double, ptr %in.1
  %p = fdiv arcp double 3.0, %x
  %q = fdiv arcp double 3.0, %y
  store double %p, ptr %out
  store double %q, ptr %out.1
  ret double 0.0
}

define double @exact_stays(ptr noalias %in, ptr noalias %out) {
  %in.1 = getelementptr double, ptr %in, i64 1
  %out.1 = getelementptr double, ptr %out, i64 1
  %x = load double, ptr %in
  %y = load double, ptr %in.1
  %p = fdiv double 3.0, %x
  %q = fdiv double 3.0, %y
  store double %p, ptr %out
  store double %q, ptr %out.1
  ret double %p
}
