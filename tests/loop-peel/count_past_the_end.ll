; A forced count past the loop's own trip count is cut down to that.
; RUN: gyre-opt -passes=loop-unroll -unroll-peel-count=4000000000 -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

; CHECK: peeled 3 iterations
declare void @g(i32)
define i32 @f(i32 %n) {
e:
 %m = mul i32 %n, 3
 br label %l
l:
 %i = phi i32 [%n,%e],[%j,%l]
 call void @g(i32 %i)
 %j = add i32 %i,1
 %t = mul i32 %j, 3
 %k = sub i32 %t, %m
 switch i32 %k, label %l [i32 9, label %x  i32 15, label %y]
x:
 ret i32 0
y:
 ret i32 1
}
