; Each run rotates once while the latch's exit deoptimizes. With -loop-rotate-multi one run does it all,
; and a second changes nothing.
; RUN: gyre-opt -passes='loop(loop-rotate)' -pass-remarks=. -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=ONCE --implicit-check-not=remark
; RUN: gyre-opt --validate -passes='loop(loop-rotate)' -loop-rotate-multi -pass-remarks=. -pass-remarks-missed=. %s -o %t.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MULTI --implicit-check-not=remark
; RUN: gyre-opt -passes='loop(loop-rotate)' -loop-rotate-multi %t.ll | cmp - %t.ll

; ONCE: remark{{.*}}@plain{{.*}}did not test
; ONCE: remark{{.*}}@winding{{.*}}did not test
; ONCE: remark{{.*}}@blocked{{.*}}did not test

; MULTI: remark{{.*}}@plain{{.*}}did not test
; MULTI: remark{{.*}}@plain{{.*}}only deoptimized
; MULTI: remark{{.*}}@plain{{.*}}only deoptimized
; MULTI: remark{{.*}}@winding{{.*}}did not test
; MULTI: remark{{.*}}@winding{{.*}}only deoptimized
; MULTI: remark{{.*}}@winding{{.*}}only deoptimized
; MULTI: remark{{.*}}@blocked{{.*}}did not test
; MULTI: remark{{.*}}@blocked{{.*}}only deoptimized
; MULTI: remark{{.*}}@blocked{{.*}}must not be duplicated

declare void @use(i32)

declare i32 @llvm.experimental.deoptimize.i32(...)

define i32 @plain(i32 %n, i32 %len, ptr %p) {
entry:
  br label %bounds
bounds:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %null, label %bail
null:
  %q = load volatile ptr, ptr %p
  %is.set = icmp ne ptr %q, null
  br i1 %is.set, label %count, label %bail
count:
  %more = icmp ult i32 %i, %n
  br i1 %more, label %work, label %done
work:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %bounds
done:
  ret i32 %i
bail:
  %a = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i) ]
  ret i32 %a
}

define i32 @winding(i32 %n, i32 %len, ptr %p) {
entry:
  br label %bounds
bounds:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %null, label %bail
null:
  %q = load volatile ptr, ptr %p
  %is.set = icmp ne ptr %q, null
  br i1 %is.set, label %count, label %bail
count:
  %more = icmp ult i32 %i, %n
  br i1 %more, label %work, label %done
work:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %bounds
done:
  ret i32 %i
bail:
  br label %spin
spin:
  %busy = load volatile i1, ptr %p
  br i1 %busy, label %spin, label %leave
leave:
  %a = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i) ]
  ret i32 %a
}

define i32 @blocked(i32 %n, i32 %len, ptr %p) {
entry:
  br label %bounds
bounds:
  %i = phi i32 [ 0, %entry ], [ %next, %work ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %null, label %bail
null:
  %q = load volatile ptr, ptr %p
  %is.set = icmp ne ptr %q, null
  br i1 %is.set, label %count, label %bail
count:
  call void @use(i32 0) noduplicate
  %more = icmp ult i32 %i, %n
  br i1 %more, label %work, label %done
work:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %bounds
done:
  ret i32 %i
bail:
  %a = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i) ]
  ret i32 %a
}
