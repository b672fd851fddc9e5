; A switch header is rotated if all its cases that stay lead to one block.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop(loop-rotate)' %s | FileCheck %s

declare void @use(i32)


define void @one_successor(ptr %p) {
; CHECK-LABEL: define void @one_successor(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %c.guard = load volatile i8, ptr %p
; CHECK-NEXT:    switch i8 %c.guard, label %done [
; CHECK-NEXT:      i8 9, label %body.preheader
; CHECK-NEXT:      i8 32, label %body.preheader
; CHECK-NEXT:      i8 0, label %end
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  body.preheader:
; CHECK-NEXT:    br label %body
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    %i = phi i32 [ %next, %body ], [ %next, %body ], [ 0, %body.preheader ]
; CHECK-NEXT:    call void @use(i32 %i)
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %c = load volatile i8, ptr %p
; CHECK-NEXT:    switch i8 %c, label %done.loopexit [
; CHECK-NEXT:      i8 9, label %body
; CHECK-NEXT:      i8 32, label %body
; CHECK-NEXT:      i8 0, label %end.loopexit
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  done.loopexit:
; CHECK-NEXT:    %i.lcssa.ph = phi i32 [ %next, %body ]
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %i.lcssa = phi i32 [ 0, %entry ], [ %i.lcssa.ph, %done.loopexit ]
; CHECK-NEXT:    call void @use(i32 %i.lcssa)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  end.loopexit:
; CHECK-NEXT:    br label %end
; CHECK-EMPTY:
; CHECK-NEXT:  end:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %c = load volatile i8, ptr %p
  switch i8 %c, label %done [ i8 9, label %body i8 32, label %body i8 0, label %end ]
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  call void @use(i32 %i)
  ret void
end:
  ret void
}
