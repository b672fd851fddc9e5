; Constant indices that wrap as a sum say nothing of which way the address lies.
; RUN: gyre-opt -verify-each -passes=indvars %s | FileCheck %s

target datalayout = "e-p:16:16"

declare void @use(i1)

; CHECK-LABEL: @fits
; CHECK: @use(i1 true)
define void @fits(ptr %p, i16 %n) {
entry:
  br label %loop
loop:
  %row = phi i16 [ -9, %entry ], [ %next, %loop ]
  %q = getelementptr nusw [1 x [1 x i8]], ptr %p, i16 32000, i16 %row, i16 5
  %above = icmp ugt ptr %q, %p
  call void @use(i1 %above)
  %next = add nsw i16 %row, -1
  %more = icmp sgt i16 %next, -100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @wraps
; CHECK: @use(i1 %above)
define void @wraps(ptr %p, i16 %n) {
entry:
  br label %loop
loop:
  %row = phi i16 [ -9, %entry ], [ %next, %loop ]
  %q = getelementptr nusw [1 x [1 x i8]], ptr %p, i16 32766, i16 %row, i16 5
  %above = icmp ugt ptr %q, %p
  call void @use(i1 %above)
  %next = add nsw i16 %row, -1
  %more = icmp sgt i16 %next, -100
  br i1 %more, label %loop, label %done
done:
  ret void
}
