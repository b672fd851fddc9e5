; A small struct of floats is passed as a vector, and its fields are the lanes.
; RUN: gyre-opt -verify-each --validate -passes=sroa %s | FileCheck %s --implicit-check-not=alloca

target datalayout = "e-i64:64-n32:64"

; CHECK-LABEL: @second(
; CHECK: [[Y:%[^ ]+]] = extractelement <2 x float> %point, i64 1
; CHECK: ret float [[Y]]
define float @second(<2 x float> %point) {
  %slot = alloca { float, float }, align 8
  store <2 x float> %point, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 4
  %y = load float, ptr %at
  ret float %y
}

; CHECK-LABEL: @point(
; CHECK: insertelement <2 x float> poison, float %x, i64 0
; CHECK: insertelement <2 x float> {{.*}}, float %y, i64 1
; CHECK: insertvalue { <2 x float>, float } {{.*}}, float %z, 1
define { <2 x float>, float } @point(float %x, float %y, float %z) {
  %slot = alloca { <2 x float>, float }
  %at.y = getelementptr i8, ptr %slot, i64 4
  %at.z = getelementptr i8, ptr %slot, i64 8
  store float %x, ptr %slot
  store float %y, ptr %at.y
  store float %z, ptr %at.z
  %whole = load { <2 x float>, float }, ptr %slot
  ret { <2 x float>, float } %whole
}

; CHECK-LABEL: @beside(
; CHECK-NEXT: bitcast <4 x i32> %v to <2 x i64>
define <2 x i64> @beside(<4 x i32> %v, i32 %n) {
  %slot = alloca [32 x i8], align 16
  store <4 x i32> %v, ptr %slot
  %at = getelementptr i8, ptr %slot, i64 16
  store i32 %n, ptr %at
  %wide = load <2 x i64>, ptr %slot
  ret <2 x i64> %wide
}
