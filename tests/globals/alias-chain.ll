; Every alias of a chain is in the comdat of what the chain ends at, wherever a search enters it.
; RUN: gyre-opt -S -passes=globaldce %s | FileCheck %s --implicit-check-not=unused

$group = comdat any
$unused = comdat any

@end = linkonce_odr global i32 0, comdat($group)
@unused = linkonce_odr global i32 0, comdat

; CHECK: @middle =
; CHECK: @far =
; CHECK: @near =
@middle = linkonce_odr alias i32, ptr @near
@far = linkonce_odr alias i32, ptr @middle
@near = linkonce_odr alias i32, ptr @end
@unused_alias = linkonce_odr alias i32, ptr @unused

define ptr @root() {
  ret ptr @end
}
