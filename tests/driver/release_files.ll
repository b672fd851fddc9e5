; The first release printed release-config.ron from the flags below. Both files must go on deciding the same.
; RUN: gyre-opt --config %S/Inputs/release-config.ron %s -o %t.ll
; RUN: gyre-opt -passes='loop(loop-rotate,indvars),loop-unroll' -replexitval=never -disable-lftr -unroll-runtime-epilog=false \
; RUN:   -unroll-full-max-count=2 -target-file %S/Inputs/release-target.ron %s | cmp - %t.ll
; RUN: gyre-opt --config %S/Inputs/release-config.ron --print-config > %t.ron && not grep -vxFf %t.ron %S/Inputs/release-config.ron

; As in that release, the loops are unrolled by two and by three, and each has a prologue.
; RUN: grep -c "call void" %t.ll | grep -x 3 && grep -c "store volatile" %t.ll | grep -x 4 && grep -q prol %t.ll

declare void @use(i32)

define i32 @calls(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define void @stores(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
