; Separating two loops that share a header costs all that is inside, so a very deep nest is spared it.
; RUN: awk -v inner=127 -f %S/Inputs/nest.awk | gyre-opt -S -passes=loop-simplify | FileCheck %s --check-prefix=SEPARATED
; RUN: awk -v inner=128 -f %S/Inputs/nest.awk | gyre-opt -S -passes=loop-simplify | FileCheck %s --check-prefix=SHARED --implicit-check-not=.outer

; SEPARATED: shared.outer:
; SHARED: shared.backedge:
