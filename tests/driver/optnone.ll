; When optnone keeps every loop from the passes, Gyre says so without being asked.
; RUN: gyre-opt -O2 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: gyre-opt -O2 --explain -disable-output %s 2>&1 | FileCheck %s --check-prefixes=EXPLAIN,CHECK
; RUN: gyre-opt -passes=verify -disable-output %s 2>&1 | FileCheck %s --check-prefix=QUIET --allow-empty
; RUN: cat %s %S/explain.ll | gyre-opt -O2 -disable-output 2>&1 | FileCheck %s --check-prefix=QUIET --allow-empty

; EXPLAIN: loop %loop: skipped, since the function is optnone
; CHECK: warning: no loop was optimized
; CHECK-NEXT: -O2 -Xclang -disable-llvm-passes{{.*}}-Xclang -disable-O0-optnone
; QUIET-NOT: warning

define void @f(i1 %c) noinline optnone {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
