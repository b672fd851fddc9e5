; A table before the function names blocks by number, and promotion renumbers them.
; RUN: gyre-opt -verify-each --validate -passes='mem2reg,simplifycfg' %s | FileCheck %s

; CHECK: blockaddress(@jump, %2), ptr blockaddress(@jump, %3)
; CHECK: 2:
; CHECK-NEXT: ret i32 10
; CHECK: 3:
; CHECK-NEXT: ret i32 20

@table = constant [2 x ptr] [ptr blockaddress(@jump, %4), ptr blockaddress(@jump, %5)]

define i32 @jump(ptr %0) {
  %2 = alloca ptr
  store ptr %0, ptr %2
  %3 = load ptr, ptr %2
  indirectbr ptr %3, [label %4, label %5]
4:
  ret i32 10
5:
  ret i32 20
}
