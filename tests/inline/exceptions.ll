; RUN: gyre-opt -S -verify-each -passes=inline %s | FileCheck %s

@kind = external global ptr
declare i32 @personality(...)
declare i32 @other_personality(...)
declare void @may_throw(i32)
declare void @clean_up() nounwind

define void @guarded() personality ptr @personality {
  call void @may_throw(i32 1)
  invoke void @may_throw(i32 2) to label %done unwind label %pad
done:
  ret void
pad:
  %inner = landingpad { ptr, i32 } cleanup
  call void @clean_up()
  resume { ptr, i32 } %inner
}

; The call becomes an invoke, the inner pad also catches, and `resume` goes on in the outer handler.
; CHECK-LABEL: define i32 @catching(
; CHECK: invoke void @may_throw(i32 1){{[[:space:]]+}}to label {{.*}} unwind label %handler
; CHECK: landingpad { ptr, i32 }{{[[:space:]]+}}cleanup{{[[:space:]]+}}catch ptr @kind
; CHECK-NEXT: call void @clean_up()
; CHECK-NEXT: br label %handler.body
; CHECK: handler.body:
; CHECK-NEXT: phi i32 [ %stage, %handler ], [ 7, %pad ]
define i32 @catching() personality ptr @personality {
entry:
  invoke void @may_throw(i32 0) to label %second unwind label %handler
second:
  invoke void @guarded() to label %done unwind label %handler
done:
  ret i32 0
handler:
  %stage = phi i32 [ 6, %entry ], [ 7, %second ]
  %outer = landingpad { ptr, i32 } catch ptr @kind
  ret i32 %stage
}

; CHECK-LABEL: define void @plain() personality ptr @personality
; CHECK: resume
define void @plain() {
  call void @guarded()
  ret void
}

; CHECK-LABEL: define void @foreign(
; CHECK-NEXT: call void @guarded()
define void @foreign() personality ptr @other_personality {
  call void @guarded()
  ret void
}
