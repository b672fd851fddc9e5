; As in opt, -mcpu yields to a function's own processor, and -mattr follows its own features.
; RUN: gyre-opt -mcpu=skylake -mattr=+avx,fma -mattr -bmi %s -o %t.ll
; RUN: grep -c '"target-cpu"="skylake" "target-features"="+avx,+fma,-bmi"' %t.ll
; RUN: grep -c '"target-cpu"="k8" "target-features"="+sse,+avx,+fma,-bmi"' %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: gyre-opt -mcpu=skylake -mattr=+avx,fma,-bmi --print-config > %t.ron && gyre-opt --config %t.ron %s | cmp - %t.ll
; RUN: not gyre-opt -mcpu=native %s 2>&1 | FileCheck %s --check-prefix=NATIVE

; CHECK: declare void @declared() {{[#"]}}
; CHECK: define void @bare() {{[#"]}}
; NATIVE: does not detect the host's processor

target triple = "x86_64-linux-gnu"

declare void @declared()

define void @bare() {
  ret void
}

define void @own() #0 {
  ret void
}

attributes #0 = { noinline optnone "target-cpu"="k8" "target-features"="+sse" }
