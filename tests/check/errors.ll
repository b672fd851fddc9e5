; Bad input is an error with a position, and the exit status is 2.
; RUN: sh -c 'gyre-check %S/Inputs/before.ll %s; echo "status $?"' 2>&1 | FileCheck %s
; RUN: not gyre-check %s %S/Inputs/before.ll 2>&1 | FileCheck %s --check-prefix=FIRST
; RUN: not gyre-check missing.ll %s 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not gyre-check - - 2>&1 | FileCheck %s --check-prefix=STDIN
; RUN: not gyre-check --function nope %S/Inputs/before.ll %S/Inputs/before.ll 2>&1 | FileCheck %s --check-prefix=NAME

; MISSING: error: cannot read missing.ll
; STDIN: error: only one of the modules can be standard input
; NAME: error: {{.*}}before.ll does not define @nope

define i8 @only_here() {
; FIRST: errors.ll:16:3: error:
; CHECK: errors.ll:16:3: error:
; CHECK: status 2
  %early = add i8 %late, 1
  %late = add i8 0, 1
  ret i8 %early
}
