; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=licm %s | FileCheck %s

; The call would need a funclet bundle there.
define void @funclet(i32 %m) personality ptr @__CxxFrameHandler3 {
; CHECK-LABEL: define void @funclet(i32 %m) personality ptr @__CxxFrameHandler3 {
; CHECK-NEXT:  e:
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i = phi i32 [ 0, %e ], [ %n, %k ]
; CHECK-NEXT:    %v = call i32 @pure(i32 %i)
; CHECK-NEXT:    invoke void @use(i32 0)
; CHECK-NEXT:            to label %k unwind label %c
; CHECK-EMPTY:
; CHECK-NEXT:  k:
; CHECK-NEXT:    %n = add i32 %i, 1
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  c:
; CHECK-NEXT:    %r = phi i32 [ %v, %l ]
; CHECK-NEXT:    %t = cleanuppad within none []
; CHECK-NEXT:    call void @use(i32 %r) [ "funclet"(token %t) ]
; CHECK-NEXT:    cleanupret from %t unwind to caller
; CHECK-NEXT:  }
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%n, %k]
  %v = call i32 @pure(i32 %i)
  invoke void @use(i32 0) to label %k unwind label %c
k:
  %n = add i32 %i, 1
  br label %l
c:
  %r = phi i32 [%v, %l]
  %t = cleanuppad within none []
  call void @use(i32 %r) ["funclet"(token %t)]
  cleanupret from %t unwind to caller
}
declare i32 @__CxxFrameHandler3(...)
declare void @use(i32)
declare i32 @pure(i32) speculatable nounwind willreturn memory(none)
