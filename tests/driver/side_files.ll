; Side files appear only on success, and never in place of the input or of each other.
; RUN: echo old > page.html && echo old > remarks.yaml
; RUN: not gyre-opt -passes=dot-cfg --report page.html -pass-remarks-output=remarks.yaml %S/Inputs/late_fault.ll 2> /dev/null
; RUN: cat page.html remarks.yaml | FileCheck %s --check-prefix=OLD
; RUN: not gyre-opt -passes=dot-cfg --report page.html -pass-remarks-output=remarks.yaml %s -o /dev/full 2> /dev/null
; RUN: cat page.html remarks.yaml | FileCheck %s --check-prefix=OLD
; RUN: mkdir late..._escape~1.dot
; RUN: not gyre-opt -passes=dot-cfg -cfg-dot-filename-prefix=late %s 2> /dev/null > piped
; RUN: test ! -s piped && rmdir late..._escape~1.dot
; RUN: ls -A | FileCheck %s --check-prefix=LISTING --implicit-check-not=.dot --implicit-check-not=.gyre
; RUN: cp %s input.ll
; RUN: not gyre-opt input.ll --report ./input.ll 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt input.ll -o new -pass-remarks-output=new 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt --report input.ll < input.ll 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt input.ll --report piped 2>&1 > piped | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt input.ll -o piped -pass-remarks-output=- 2>&1 > piped | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt input.ll 2>&1 >> input.ll | FileCheck %s --check-prefix=SAME
; RUN: ln -s new dangling && not gyre-opt input.ll -o new --report dangling 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not gyre-opt -dot-cfg input.ll -o .pick.dot 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: echo '(version: 1)' > own.ron && not gyre-opt --config own.ron input.ll -o own.ron 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: gyre-opt input.ll -pass-remarks-output=- > piped && grep -q define piped
; RUN: cmp %s input.ll
; RUN: not gyre-opt -pass-remarks-format=ron %s 2>&1 | FileCheck %s --check-prefix=ALONE

; OLD: old
; OLD-NEXT: old
; LISTING: page.html
; SAME: is already the input or another output
; ALONE: --pass-remarks-output

; RUN: gyre-opt -O2 -pass-remarks-output=- -pass-remarks-filter=unroll-full -disable-output %S/explain.ll \
; RUN:   | FileCheck %s --check-prefix=YAML --implicit-check-not=licm

; YAML:      --- !Missed
; YAML:      --- !Passed
; YAML-NEXT: Pass: loop-unroll-full
; YAML-NEXT: Name: FullyUnrolled
; YAML-NEXT: DebugLoc: { File: grid.cpp, Line: 3, Column: 5 }
; YAML-NEXT: Function: _ZN4demo4gridEPii

; RUN: gyre-opt -passes=dot-cfg -disable-output %s 2>&1 | FileCheck %s --check-prefix=WRITING
; RUN: FileCheck %s --check-prefix=DOT --input-file .pick.dot
; RUN: gyre-opt -dot-cfg-only -cfg-dot-filename-prefix=bare -filter-print-funcs=pick -disable-output %s 2> /dev/null
; RUN: cat bare.*.dot | FileCheck %s --check-prefix=BARE --implicit-check-not=switch --implicit-check-not=escape

; RUN: gyre-opt -cfg-dot-filename-prefix=a -disable-output -o b %s 2>&1 | FileCheck %s --check-prefix=IDLE
; RUN: gyre-opt -passes=verify -print-before=verify -disable-output %s 2>&1 | FileCheck %s --check-prefix=DUMP

; IDLE: warning: -o has no effect
; IDLE: warning: -cfg-dot-filename-prefix has no effect
; DUMP: IR Dump Before verify on pick
; WRITING: Writing '.pick.dot'...
; WRITING: Writing '..._escape~1.dot'...
; DOT: digraph "CFG for @pick"
; DOT: b1 [label="%loop:\l switch i32 %x{{.*}}style=filled
; DOT: b1 -> b2 [label="default"];
; DOT: b1 -> b1 [label="7", style=dashed];
; BARE: b1 [label="%loop",

define void @pick(i32 %x) {
entry:
  br label %loop
loop:
  switch i32 %x, label %done [ i32 7, label %loop ]
done:
  ret void
}

define void @"../escape"() {
  ret void
}
