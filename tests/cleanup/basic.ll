; The three small passes, each alone.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='instsimplify' %s | FileCheck %s --check-prefix=INST
; RUN: gyre-opt -verify-each --validate -passes='dce' %s | FileCheck %s --check-prefix=DCE
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg' %s | FileCheck %s --check-prefix=CFG

declare i1 @coin()

define i32 @mixed(i32 %x, i1 %a) {
; INST-LABEL: define i32 @mixed(i32 %x, i1 %a) {
; INST-NEXT:  entry:
; INST-NEXT:    br i1 true, label %loop, label %never
; INST-EMPTY:
; INST-NEXT:  never:
; INST-NEXT:    ret i32 0
; INST-EMPTY:
; INST-NEXT:  loop:
; INST-NEXT:    %idle = phi i32 [ 0, %entry ], [ %idler, %again ]
; INST-NEXT:    %idler = add i32 %idle, 1
; INST-NEXT:    br i1 %a, label %second, label %both
; INST-EMPTY:
; INST-NEXT:  second:
; INST-NEXT:    %b = call i1 @coin()
; INST-NEXT:    br label %both
; INST-EMPTY:
; INST-NEXT:  both:
; INST-NEXT:    %go = phi i1 [ false, %loop ], [ %b, %second ]
; INST-NEXT:    br i1 %go, label %again, label %done
; INST-EMPTY:
; INST-NEXT:  again:
; INST-NEXT:    br label %loop
; INST-EMPTY:
; INST-NEXT:  done:
; INST-NEXT:    ret i32 %x
; INST-NEXT:  }
; DCE-LABEL: define i32 @mixed(i32 %x, i1 %a) {
; DCE-NEXT:  entry:
; DCE-NEXT:    %same = add i32 %x, 0
; DCE-NEXT:    br i1 true, label %loop, label %never
; DCE-EMPTY:
; DCE-NEXT:  never:
; DCE-NEXT:    ret i32 0
; DCE-EMPTY:
; DCE-NEXT:  loop:
; DCE-NEXT:    br i1 %a, label %second, label %both
; DCE-EMPTY:
; DCE-NEXT:  second:
; DCE-NEXT:    %b = call i1 @coin()
; DCE-NEXT:    br label %both
; DCE-EMPTY:
; DCE-NEXT:  both:
; DCE-NEXT:    %go = phi i1 [ false, %loop ], [ %b, %second ]
; DCE-NEXT:    br i1 %go, label %again, label %done
; DCE-EMPTY:
; DCE-NEXT:  again:
; DCE-NEXT:    br label %loop
; DCE-EMPTY:
; DCE-NEXT:  done:
; DCE-NEXT:    ret i32 %same
; DCE-NEXT:  }
; CFG-LABEL: define i32 @mixed(i32 %x, i1 %a) {
; CFG-NEXT:  entry:
; CFG-NEXT:    %same = add i32 %x, 0
; CFG-NEXT:    br label %loop
; CFG-EMPTY:
; CFG-NEXT:  loop:
; CFG-NEXT:    %idle = phi i32 [ 0, %entry ], [ %idler, %second ]
; CFG-NEXT:    %idler = add i32 %idle, 1
; CFG-NEXT:    br i1 %a, label %second, label %done
; CFG-EMPTY:
; CFG-NEXT:  second:
; CFG-NEXT:    %b = call i1 @coin()
; CFG-NEXT:    br i1 %b, label %loop, label %done
; CFG-EMPTY:
; CFG-NEXT:  done:
; CFG-NEXT:    ret i32 %same
; CFG-NEXT:  }
entry:
  %same = add i32 %x, 0
  br i1 true, label %loop, label %never
never:
  ret i32 0
loop:
  %idle = phi i32 [ 0, %entry ], [ %idler, %again ]
  %idler = add i32 %idle, 1
  br i1 %a, label %second, label %both
second:
  %b = call i1 @coin()
  br label %both
both:
  %go = phi i1 [ false, %loop ], [ %b, %second ]
  br i1 %go, label %again, label %done
again:
  br label %loop
done:
  ret i32 %same
}
