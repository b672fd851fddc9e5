; Both programs have grouped help with examples, a version and completions.
; RUN: gyre-opt -help | FileCheck %s --check-prefixes=OPT,HELP
; RUN: gyre-check --help | FileCheck %s --check-prefixes=CHECKER,HELP
; RUN: (gyre-opt -version && gyre-check --version) | FileCheck %s --check-prefix=VERSION
; RUN: (gyre-opt --completions fish && gyre-check --completions fish) | FileCheck %s --check-prefix=FISH
; RUN: not gyre-check %s 2>&1 | FileCheck %s --check-prefix=MISSING

; OPT: Pipeline:
; OPT: Unrolling:
; CHECKER: How hard to look:
; HELP: Examples:
; VERSION: gyre-opt {{[0-9]+\.[0-9]+}}
; VERSION: gyre-check {{[0-9]+\.[0-9]+}}
; FISH: complete -c gyre-opt -l unroll-threshold
; FISH: complete -c gyre-check -l fuel
; MISSING: AFTER
