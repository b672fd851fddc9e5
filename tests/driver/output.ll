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

; ERROR: late_fault.ll:6:3: error:
; ERROR: 6 |   %a = add i32 %b, 1
; FILES: own.ll
; MISSING: cannot read missing.ll
; CHECK: ret i32 %x

define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}
