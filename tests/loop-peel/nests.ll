; Peeling every level multiplies a nest's size with each, so it has to be asked for.
; RUN: gyre-opt -passes=loop-unroll -unroll-force-peel-count=2 %s | FileCheck %s --check-prefix=INNER --implicit-check-not=call
; RUN: gyre-opt -passes=loop-unroll -unroll-force-peel-count=2 -unroll-allow-loop-nests-peeling %s \
; RUN:   | FileCheck %s --check-prefix=BOTH --implicit-check-not=call
; RUN: gyre-opt -passes=loop-peel -unroll-peel-count=2 %s | FileCheck %s --check-prefix=BOTH --implicit-check-not=call

; INNER-COUNT-3: call i1 @again
; BOTH-COUNT-9: call i1 @again

declare i1 @again()

define void @nest(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %wider = call i1 @again()
  br i1 %wider, label %inner, label %end
end:
  %more = load i1, ptr %p
  br i1 %more, label %outer, label %done
done:
  ret void
}
