; A lifetime marker must name its `alloca`, so blocks are not copied apart from the markers of theirs.
; RUN: gyre-opt -verify-each -passes='loop(loop-rotate)' -pass-remarks-missed=. -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; CHECK: @apart, loop %head: the header cannot be copied: it has an `alloca` whose lifetime is marked outside it
define void @apart(i1 %c) {
entry:
  br label %head
head:
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %body, label %done
body:
  call void @use(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %head
done:
  ret void
}

; CHECK: @together, loop %head: rotated
define void @together(i1 %c) {
entry:
  br label %head
head:
  %slot = alloca i64
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %c, label %body, label %done
body:
  call void @use(ptr %slot)
  br label %head
done:
  ret void
}
