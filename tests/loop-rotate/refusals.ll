; Each reason for leaving a header alone is given in a remark.
; RUN: gyre-opt -passes='loop(loop-rotate)' -rotation-max-header-size=3 -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark
; RUN: gyre-opt -Oz -pass-remarks=rotate -disable-output %s 2>&1 | FileCheck %s --allow-empty --check-prefix=NONE

; CHECK: remark: <unknown>:0:0: loop-rotate: @large, loop %head: header size 4 is over -rotation-max-header-size=3
; CHECK: remark{{.*}}@small{{.*}}header duplication is off
; CHECK: remark{{.*}}@together{{.*}}convergent
; NONE-NOT: rotated

declare void @use(i32)

define void @large(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %j = mul i32 %i, %i
  %k = xor i32 %j, %i
  %more = icmp slt i32 %k, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @small(i32 %n) minsize {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @together(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 0) convergent
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

define void @untouched(i32 %n) noinline optnone {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
