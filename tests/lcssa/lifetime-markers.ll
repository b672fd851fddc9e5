; No phi may stand between a slot and its lifetime markers, so the markers go.
; RUN: gyre-opt -S -passes=lcssa %s | FileCheck %s --implicit-check-not='call void @llvm.lifetime'

declare i1 @fill(ptr)

; CHECK: %slot.lcssa = phi
define i8 @f() {
entry:
  br label %loop
loop:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  %again = call i1 @fill(ptr %slot)
  br i1 %again, label %loop, label %done
done:
  %x = load i8, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i8 %x
}
