; Attributes that are inferred for a recursive function are no difference.
; RUN: gyre-opt -passes=function-attrs --validate -S %s | FileCheck %s

; CHECK: attributes #{{[0-9]+}} = { {{.*}}memory(argmem: write)

define void @clear(ptr %p, i8 noundef %n) {
  %done = icmp eq i8 %n, 0
  br i1 %done, label %last, label %more
more:
  %half = lshr i8 %n, 1
  call void @clear(ptr %p, i8 %half)
  ret void
last:
  store i8 0, ptr %p
  ret void
}
