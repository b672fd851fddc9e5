; RUN: gyre-opt -disable-output -passes=inline -inline-threshold=5 -pass-remarks-missed=inline %s 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"
declare i32 @setjmp(ptr) returns_twice
declare void @work()

; CHECK: inline: @recursive: @recursive is not inlined: it and the caller can call each other
define void @recursive() {
  call void @recursive()
  ret void
}
define void @marked() noinline { ret void }
define weak void @replaceable() { ret void }
define void @jumps(ptr %p) { %r = call i32 @setjmp(ptr %p) ret void }
define void @wide() "target-features"="+avx2" { ret void }
define void @sanitized() sanitize_address { ret void }
define void @coroutine() presplitcoroutine { ret void }
define fastcc void @fast() { ret void }
define void @large() {
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; CHECK-NEXT: @caller: @recursive is not inlined: it calls itself
; CHECK-NEXT: @marked is not inlined: it is noinline
; CHECK-NEXT: @replaceable is not inlined: the linker may replace its body
; CHECK-NEXT: @jumps is not inlined: it calls a function that returns twice
; CHECK-NEXT: @wide is not inlined: it needs target features that the caller may lack
; CHECK-NEXT: @sanitized is not inlined: it and the caller differ in `sanitize_address`
; CHECK-NEXT: @coroutine is not inlined: it is naked, has prologue data, or is a coroutine that has not been split
; CHECK-NEXT: @fast is not inlined: the call's type, convention or `byval` arguments are not the callee's
; CHECK-NEXT: @large is not inlined: it costs more than the threshold of 7
define void @caller(ptr %p) {
  call void @recursive()
  call void @marked()
  call void @replaceable()
  call void @jumps(ptr %p)
  call void @wide()
  call void @sanitized()
  call void @coroutine()
  call void @fast()
  call void @large()
  ret void
}
