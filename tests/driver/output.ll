; A failed run leaves no trace, and a good one may replace its own input.
; RUN: not gyre-opt %S/Inputs/late_fault.ll > %t.out 2> %t.err
; RUN: test ! -s %t.out
; RUN: FileCheck %s --check-prefix=ERROR < %t.err
; RUN: mkdir kept && cp %S/Inputs/late_fault.ll kept/own.ll
; RUN: not gyre-opt kept/own.ll -o kept/own.ll 2> /dev/null
; RUN: cmp kept/own.ll %S/Inputs/late_fault.ll
; RUN: ls -A kept | FileCheck %s --check-prefix=FILES --implicit-check-not=gyre
; RUN: cp %s own.ll && ln -s own.ll link.ll && gyre-opt -O2 link.ll -o link.ll && test -h link.ll
; RUN: FileCheck %s < own.ll
; RUN: gyre-opt %s -o /dev/null && test -c /dev/null
; RUN: not gyre-opt missing.ll 2>&1 | FileCheck %s --check-prefix=MISSING

; A path through /proc is replaced like any other. Only an open descriptor is appended to.
; RUN: gyre-opt %s -o once.ll && cp once.ll twice.ll
; RUN: gyre-opt %s -o /proc/self/cwd/twice.ll && cmp once.ll twice.ll
; RUN: gyre-opt %s -o /dev/fd/3/twice.ll 3< . && cmp once.ll twice.ll
; RUN: ln -s /dev/stdout out && gyre-opt %s -o out >> twice.ll && cat once.ll once.ll | cmp - twice.ll

; Links are followed, each from its own folder, to a file that need not exist.
; RUN: ln -s kept/second first && ln -s born.ll kept/second
; RUN: gyre-opt %s -o first && test -h first && test -h kept/second && cmp once.ll kept/born.ll
; RUN: ln -s circle circle && not gyre-opt %s -o circle 2> /dev/null && test -h circle
; RUN: not gyre-opt %s -o folder/ 2> /dev/null && test ! -e folder

; ERROR: late_fault.ll:6:3: error:
; ERROR: 6 |   %a = add i32 %b, 1
; FILES: own.ll
; MISSING: cannot read missing.ll
; CHECK: ret i32 %x

define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}
