; The printers write to standard error, in LLVM's formats.
; RUN: gyre-opt -passes='print<loops>,print<domtree>,print<irreducible-cycles>' -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Loop info for function 'f':
; CHECK-NEXT: Loop at depth 1 containing: %outer<header>,%inner,%latch<latch><exiting>
; CHECK-NEXT:     Loop at depth 2 containing: %inner<header><latch><exiting>
; CHECK-NEXT: DominatorTree for function: f
; CHECK:        [1] %entry {0,13} [0]
; CHECK-NEXT:     [2] %outer {1,12} [1]
; CHECK:      Roots: %entry
; CHECK:      Cycle containing: %left,%right

define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  switch i1 %c, label %outer [ i1 true, label %left i1 false, label %right ]
left:
  br label %right
right:
  br i1 %c, label %left, label %done
done:
  ret void
}
