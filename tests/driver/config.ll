; A configuration reads back to the same result, and flags override it.
; RUN: printf '\357\273\277(\r\n\tversion: 1)' > marked.ron && printf '\357\273\277(version: 1, name: "a")' > marked-target.ron
; RUN: gyre-opt --config marked.ron -target-file marked-target.ron --print-config | grep 'name: "a"'
; RUN: gyre-opt -O3 -unroll-threshold=400 -replexitval=never -mtriple=aarch64 -target-file=%S/../loop-unroll/Inputs/pairs.ron \
; RUN:   --print-config > %t.ron
; RUN: gyre-opt --config %t.ron --print-config | cmp - %t.ron
; RUN: gyre-opt -O3 -unroll-threshold=400 -replexitval=never -mtriple=aarch64 -target-file=%S/../loop-unroll/Inputs/pairs.ron \
; RUN:   %S/explain.ll -o %t.ll
; RUN: gyre-opt --config %t.ron %S/explain.ll | cmp - %t.ll
; RUN: gyre-opt -O3 -mtriple=aarch64 %S/explain.ll | not cmp -s - %t.ll
; RUN: gyre-opt --config %t.ron -licm -dce -unroll-threshold=9 -indvars-widen-indvars=false --print-config | FileCheck %s

; CHECK: passes: "licm,dce",
; CHECK: name: "pairs",
; CHECK: replexitval: never,
; CHECK: indvars_widen_indvars: false,
; CHECK: unroll_threshold: 9,

; Users keep such files, so every field of this one must go on meaning the same.
; RUN: gyre-opt --config %S/Inputs/version-1.ron --print-config > %t.ron
; RUN: not grep -vxFf %t.ron %S/Inputs/version-1.ron
; RUN: printf '// Ours.\r\nConfig(\tversion: 1,\r\npeeling: (unroll_peel_count: Some(2)))' > %t.ron
; RUN: gyre-opt --config %t.ron -unroll-count=3 --print-config | FileCheck %s --check-prefix=COUNT

; COUNT: unroll_count: 3,
; COUNT: unroll_peel_count: None,

; RUN: printf '(version: 1,\n unrolling: (\n  unroll_treshold: 3))' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=FIELD
; RUN: printf '(version: 2, colour: 1)' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=VERSION
; RUN: printf '(passes: "dce")' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=BARE
; RUN: printf '(version: 1,\n passes: "lcim")' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=PASS
; RUN: printf '(version: 1,\n peeling: (unroll_peel_max_count: None))' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=VALUE
; RUN: printf '(version: 1,\n peeling: Peeling(), peeling: ())' > %t.ron
; RUN: not gyre-opt --config %t.ron %s 2>&1 | FileCheck %s --check-prefix=TWICE

; VALUE: .ron:2:{{[0-9]+}}: error: expected an integer
; TWICE: .ron:2:22: error: the field `peeling` is given twice
; FIELD: .ron:3:3: error: {{.*}}`unroll_treshold`
; VERSION: .ron:1:{{[0-9]+}}: error: this is version 2 of the format
; BARE: error: {{.*}}`version`
; PASS: .ron:2:{{[0-9]+}}: error: unknown pass `lcim`
