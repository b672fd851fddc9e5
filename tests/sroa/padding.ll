; A store of an aggregate makes its padding `undef`, even where it was poison.
; RUN: gyre-opt -verify-each -passes=sroa %s | FileCheck %s
; CHECK: ret i8 undef

target triple = "x86_64-unknown-linux-gnu"

define i8 @f() {
  %s = alloca {i8, i32}
  store i64 poison, ptr %s
  store {i8, i32} {i8 1, i32 2}, ptr %s
  %q = getelementptr i8, ptr %s, i64 1
  %x = load i8, ptr %q
  %y = and i8 %x, 0
  ret i8 %x
}
