; What is found of a pointer holds for each variable that reaches it.
; RUN: gyre-opt -verify-each -passes=globalopt %s | FileCheck %s

; CHECK: @read_a = internal constant
; CHECK: @read_b = internal constant
; CHECK: @written_a = internal global
; CHECK: @written_b = internal global
; CHECK: @written_c = internal global
@read_a = internal global i8 1
@read_b = internal global i8 2
@written_a = internal global i8 3
@written_b = internal global i8 4
@written_c = internal global i8 5

define void @f(i1 %c, i1 %d) {
  %from = select i1 %c, ptr @read_a, ptr @read_b
  %v = load i8, ptr %from
  %first = select i1 %c, ptr @written_a, ptr @written_b
  %second = getelementptr i8, ptr @written_c, i64 0
  %to = select i1 %d, ptr %first, ptr %second
  store i8 %v, ptr %to
  ret void
}
