; RUN: gyre-opt -passes=ipsccp -S %s | FileCheck %s
; Functions that nothing calls may still be run, so what they pass on may be anything.

; CHECK: define internal i8 @leaf(i8 range(i8 1, 2) %fixed, i8 %passed)
define internal i8 @leaf(i8 %fixed, i8 %passed) {
  %sum = add i8 %fixed, %passed
  ret i8 %sum
}

define internal i8 @uncalled(i8 %n) {
  %again = call i8 @uncalled(i8 %n)
  %result = call i8 @leaf(i8 1, i8 %n)
  ret i8 %result
}

define i8 @exported() {
  %result = call i8 @leaf(i8 1, i8 0)
  ret i8 %result
}
