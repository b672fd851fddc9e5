; Shapes in which a rule must keep the function well formed.
; RUN: gyre-opt -verify-each -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: @two_edges_from_one_block(
; CHECK: phi i32 [ %0, %e ], [ %0, %e ], [ 1, %o ]
define i32 @two_edges_from_one_block(i32 %k, {i32,i32} %s) {
e:
  switch i32 %k, label %o [i32 0, label %j  i32 1, label %j]
o:
  br label %j
j:
  %p = phi {i32,i32} [%s, %e], [%s, %e], [{i32 1, i32 2}, %o]
  %x = extractvalue {i32,i32} %p, 0
  ret i32 %x
}

; CHECK-LABEL: @overflow_of_a_vector(
; CHECK: extractvalue { <2 x i32>, <2 x i1> } %p, 1
define <2 x i1> @overflow_of_a_vector(<2 x i32> %a, <2 x i32> %b) {
  %p = call {<2 x i32>, <2 x i1>} @llvm.usub.with.overflow.v2i32(<2 x i32> %a, <2 x i32> %b)
  %o = extractvalue {<2 x i32>, <2 x i1>} %p, 1
  ret <2 x i1> %o
}

; CHECK-LABEL: @both_edges_to_one_block(
; CHECK: phi i32 [ %s, %m ], [ %s, %m ], [ 7, %e ]
define i32 @both_edges_to_one_block(i1 %c, i1 %d, i32 %a, i32 %b) {
e:
  br i1 %d, label %m, label %j
m:
  %s = select i1 %c, i32 %a, i32 %b
  br i1 %c, label %j, label %j
j:
  %p = phi i32 [%s, %m], [%s, %m], [7, %e]
  ret i32 %p
}

; CHECK-LABEL: @fed_by_itself_and_by_dead_code(
; CHECK: %r = extractvalue { i32, i32 } %p, 0
define i32 @fed_by_itself_and_by_dead_code({i32,i32} %s, i1 %c) {
e:
  br label %j
u:
  %i = insertvalue {i32,i32} %i, i32 3, 1
  br label %j
j:
  %p = phi {i32,i32} [%s, %e], [%i, %u], [%p, %j]
  br i1 %c, label %j, label %x
x:
  %r = extractvalue {i32,i32} %p, 0
  ret i32 %r
}

; CHECK-LABEL: @masks_of_two_widths(
; CHECK: or i1
define i1 @masks_of_two_widths(i32 %x, i16 %y) {
  %low = and i32 %x, 3
  %high = and i16 %y, 12
  %a = icmp ne i32 %low, 1
  %b = icmp ne i16 %high, 4
  %either = or i1 %a, %b
  ret i1 %either
}
