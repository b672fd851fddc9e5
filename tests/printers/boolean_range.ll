; The bounds of a range are numbers, also for `i1`.
; RUN: gyre-opt -passes=function-attrs %s | FileCheck %s

; CHECK: define {{.*}}range(i1 0, -1) i1 @never(
define i1 @never() {
  ret i1 false
}
