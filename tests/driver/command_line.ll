; The spellings that opt takes, and what is said of those that it does not.
; RUN: gyre-opt -S -passes='loop(loop-rotate)' %s -o %t.ll
; RUN: gyre-opt -S -loop-rotate < %s | cmp - %t.ll
; RUN: gyre-opt --p='module(function(require<domtree>,loop-mssa(rotate<header-duplication>)))' -j4 - < %s | cmp - %t.ll
; RUN: gyre-opt --passes loop-rotate -verify-each -verify-dom-info -verify-loop-info=1 -verify-loop-lcssa -verify-scev %s | cmp - %t.ll
; RUN: gyre-opt -mtriple=aarch64-linux-gnu %s | FileCheck %s --check-prefix=TRIPLE
; RUN: gyre-opt -O2 -print-after=loop-rotate -print-before=dce -filter-print-funcs=f -stats -time-passes -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REPORT --implicit-check-not='on other'
; RUN: gyre-opt --print-passes | FileCheck %s --check-prefix=LIST
; RUN: not gyre-opt -passes=loop-rotat %s 2>&1 | FileCheck %s --check-prefix=PASS
; RUN: not gyre-opt -verify-eahc %s 2>&1 | FileCheck %s --check-prefix=FLAG
; RUN: not gyre-opt -passes='loop(dce)' %s 2>&1 | FileCheck %s --check-prefix=NESTING
; RUN: not gyre-opt -passes='loop(loop-rotate' %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
; RUN: not gyre-opt -passes='simplifycfg<forward-switch-cond>' %s 2>&1 | FileCheck %s --check-prefix=PARAMETER
; RUN: gyre-opt -f -S -passes='function<eager-inv>(loop(loop-rotate))' %s | cmp - %t.ll
; RUN: not gyre-opt -passes=lnicm %s 2>&1 | FileCheck %s --check-prefix=LACKED --implicit-check-not=nearest
; RUN: not gyre-opt -lnicm %s 2>&1 | FileCheck %s --check-prefix=LACKED --implicit-check-not=nearest
; RUN: not gyre-opt -strip-named-metadata %s 2>&1 | FileCheck %s --check-prefix=LACKED-FLAG --implicit-check-not=nearest
; RUN: not gyre-opt -unroll-count=-1 %s 2>&1 | FileCheck %s --check-prefix=VALUE

; LACKED: `lnicm` is a pass of LLVM that Gyre lacks
; LACKED-FLAG: Gyre has no flag `-strip-named-metadata`
; VALUE: invalid value `-1` for `-unroll-count`
; TRIPLE: target triple = "aarch64-linux-gnu"
; REPORT: IR Dump After loop-rotate on f
; REPORT: IR Dump Before dce on f
; REPORT: %)  loop-rotate
; REPORT: 1 loop-rotate - Rotations
; LIST: Loop passes:
; LIST: loop-rotate<
; LIST: -replexitval=never|cheap|
; PASS: unknown pass `loop-rotat`; the nearest known one is `loop-rotate`
; FLAG: unknown flag `-verify-eahc`; the nearest known one is `-verify-each`
; NESTING: `dce` is no loop pass
; SYNTAX: expected `)` at column 17
; PARAMETER: has no parameter `forward-switch-cond`

declare void @use(i32)

define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @other() {
  ret void
}
