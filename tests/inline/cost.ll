; RUN: gyre-opt -S -verify-each -passes=inline,globaldce -inline-threshold=10 %s | FileCheck %s
; RUN: gyre-opt -S -O0 %s | FileCheck %s --check-prefix=O0
; RUN: gyre-opt -S -O2 %s | FileCheck %s --check-prefix=O2

declare void @work()

define void @maybe(i1 %wanted) {
  br i1 %wanted, label %yes, label %no
yes:
  call void @work()
  call void @work()
  call void @work()
  ret void
no:
  ret void
}

; A constant argument leaves nothing of the callee.
; CHECK-LABEL: define void @folds(
; CHECK-NOT: call
; CHECK: call void @maybe(i1 %unknown)
define void @folds(i1 %unknown) {
  call void @maybe(i1 false)
  call void @maybe(i1 %unknown)
  ret void
}

; CHECK-NOT: @only_once
; O0: define internal void @only_once
define internal void @only_once() {
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; O0-NOT: @demanded
define internal i32 @demanded() alwaysinline {
  ret i32 4
}

; O0: define i32 @unoptimized()
; O0-NEXT: ret i32 4
define i32 @unoptimized() noinline optnone {
  %r = call i32 @demanded()
  ret i32 %r
}

define void @last() {
  call void @only_once()
  ret void
}

@table = internal constant [1 x ptr] [ptr @seven]
define internal i32 @seven() { ret i32 7 }
define internal i32 @dispatch(ptr %object) {
  %methods = load ptr, ptr %object
  %method = load ptr, ptr %methods
  %r = call i32 %method()
  ret i32 %r
}

; The call turns direct only once the slot is gone.
; O2: define {{.*}}i32 @virtual()
; O2-NEXT: ret i32 7
define i32 @virtual() {
  %object = alloca ptr
  store ptr @table, ptr %object
  %r = call i32 @dispatch(ptr %object)
  ret i32 %r
}
