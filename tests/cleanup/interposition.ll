; Under `SemanticInterposition`, only a constant that is bound in this module is known.
; RUN: gyre-opt -S -passes=instsimplify %s | FileCheck %s

@open = constant i8 1
@bound = dso_local constant i8 2
@hidden = hidden constant i8 3

; CHECK: %a = load i8, ptr @open
; CHECK-NEXT: %ab = xor i8 %a, 2
; CHECK-NEXT: %abc = mul i8 %ab, 3
define i8 @f() {
  %a = load i8, ptr @open
  %b = load i8, ptr @bound
  %c = load i8, ptr @hidden
  %ab = xor i8 %a, %b
  %abc = mul i8 %ab, %c
  ret i8 %abc
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
