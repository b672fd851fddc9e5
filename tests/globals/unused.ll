; RUN: gyre-opt -S -passes=elim-avail-extern,globalopt,globaldce %s | FileCheck %s --implicit-check-not=dead

; CHECK: $pair = comdat any
$pair = comdat any
$dead_pair = comdat any

; CHECK: @read = internal constant [2 x i32] [i32 1, i32 2], align 4
@read = internal global [2 x i32] [i32 1, i32 2], align 4
; CHECK: @written = internal global
@written = internal global i32 1
; CHECK: @escaped = internal global
@escaped = internal global i32 1
; CHECK: @partner = linkonce_odr global
@partner = linkonce_odr global i8 0, comdat($pair)
; CHECK: @described = internal
@described = internal global i8 0
@dead_table = internal constant ptr @dead_cycle

declare void @dead_declaration()

define internal void @dead_cycle() {
  %p = load ptr, ptr @dead_table
  call void @dead_declaration()
  ret void
}
define linkonce_odr void @dead_pair() comdat { ret void }
; CHECK: define linkonce_odr void @pair() comdat
define linkonce_odr void @pair() comdat { ret void }
; CHECK: declare void @elsewhere(ptr)
define available_externally void @elsewhere(ptr %p) {
  call void @dead_pair()
  ret void
}

define i32 @root(i64 %i) {
  call void @pair()
  call void @elsewhere(ptr @escaped)
  %at = getelementptr i32, ptr @read, i64 %i
  %x = load i32, ptr %at
  store i32 %x, ptr @written
  ret i32 %x
}

!notes = !{!0}
!0 = !{ptr @described}
