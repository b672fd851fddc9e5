; A call is the last once the others have been folded away, even after it has moved to another caller.
; RUN: gyre-opt -passes='cgscc(inline),globaldce' -inline-threshold=0 %s | FileCheck %s --implicit-check-not=@large

declare void @work()

define internal void @large() {
  call void @work()
  call void @work()
  ret void
}

define internal void @twice(i1 %again) {
entry:
  call void @large()
  br i1 %again, label %more, label %done
more:
  call void @large()
  br label %done
done:
  ret void
}

; CHECK: define void @once(
; CHECK-COUNT-2: call void @work()
define void @once() {
  call void @twice(i1 false)
  ret void
}
