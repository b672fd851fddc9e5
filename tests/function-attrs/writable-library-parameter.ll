; A library function that only reads has no `writable` parameter.
; RUN: gyre-opt -verify-each -passes=inferattrs %s | FileCheck %s
; CHECK: declare i64 @strlen(ptr captures(none))

target triple = "x86_64-unknown-linux-gnu"

declare i64 @strlen(ptr writable)
define i64 @m(ptr %p){ %r = call i64 @strlen(ptr %p)
ret i64 %r}
