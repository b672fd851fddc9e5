; An alias lives as long as the comdat of what it names.
; RUN: gyre-opt -verify-each -passes=globaldce %s | FileCheck %s
; CHECK: @a = linkonce_odr alias

target triple = "x86_64-unknown-linux-gnu"

$c = comdat any
@a = linkonce_odr alias void(), ptr @f
define linkonce_odr void @f() comdat($c) { ret void }
define void @m(){ call void @f()
ret void}
