; RUN: gyre-opt -S -passes='inferattrs,function-attrs' %s | FileCheck %s

@kept = global ptr null

; CHECK: declare i64 @strlen(ptr captures(none) readonly) #0
declare i64 @strlen(ptr)
; CHECK: declare noalias ptr @malloc(i64)
declare ptr @malloc(i64)
; Its type is not the standard one.
; CHECK: declare i32 @memcmp(ptr){{$}}
declare i32 @memcmp(ptr)
; CHECK: declare i32 @strcmp(ptr, ptr) nobuiltin{{$}}
declare i32 @strcmp(ptr, ptr) nobuiltin

; CHECK: define void @measure(ptr captures(none) readonly %text, ptr captures(none) writeonly %out) #2
define void @measure(ptr %text, ptr %out) {
  %n = call i64 @strlen(ptr %text)
  store i64 %n, ptr %out
  ret void
}

; CHECK: define noalias ptr @fresh()
define ptr @fresh() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

; CHECK: define ptr @shared()
define ptr @shared() {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr @kept
  ret ptr %p
}

; CHECK: define nonnull ptr @global(ptr %p)
define ptr @global(ptr %p) {
  store ptr %p, ptr @kept
  ret ptr @kept
}

; Another compilation of the same source may do more.
; CHECK: define linkonce_odr void @replaceable(ptr %p) {
define linkonce_odr void @replaceable(ptr %p) {
  ret void
}

; The arguments change places, so either may be written.
; CHECK: define void @swapping(ptr %a, ptr %b) #5
define void @swapping(ptr %a, ptr %b) {
  store i8 0, ptr %a
  call void @swapping(ptr %b, ptr %a)
  ret void
}

; CHECK: attributes #0 = { memory(argmem: read) nocallback nofree nosync nounwind willreturn }
; CHECK: attributes #2 = { memory(argmem: readwrite) nofree norecurse nosync nounwind willreturn }
; CHECK: attributes #5 = { memory(argmem: write) nofree nosync nounwind }
