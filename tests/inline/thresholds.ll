; The threshold depends on whether the callee is a leaf, how many calls it has, and loops on either side.
; RUN: gyre-opt -passes='cgscc(inline)' -pass-remarks=inline -disable-output %s 2>&1 | FileCheck %s

declare void @work()
declare void @fail() noreturn

define void @leaf(i1 %c) {
  br i1 %c, label %rare, label %done
rare:
  call void @fail()
  unreachable
done:
  ret void
}

define void @caller(i1 %c) {
  br i1 %c, label %rare, label %done
rare:
  call void @work()
  br label %done
done:
  ret void
}

define void @spinner(i1 %c) {
  br i1 %c, label %rare, label %done
rare:
  br i1 %c, label %rare, label %done
done:
  ret void
}

define void @shared_leaf(i1 %c) {
  br i1 %c, label %rare, label %done
rare:
  call void @fail()
  unreachable
done:
  ret void
}

define void @shared_caller(i1 %c) {
  br i1 %c, label %rare, label %done
rare:
  call void @work()
  br label %done
done:
  ret void
}

; CHECK: @main: @leaf is inlined: {{.*}} threshold is 225
; CHECK-NEXT: @shared_leaf is inlined: {{.*}} threshold is 150
; CHECK-NEXT: @shared_caller is inlined: {{.*}} threshold is 45
; CHECK-NEXT: @leaf is inlined: {{.*}} threshold is 450
; CHECK-NEXT: @caller is inlined: {{.*}} threshold is 325
; CHECK-NEXT: @spinner is inlined: {{.*}} threshold is 325
; CHECK-NEXT: @shared_leaf is inlined: {{.*}} threshold is 225
; CHECK-NEXT: @shared_caller is inlined: {{.*}} threshold is 75
define void @main(i1 %c) {
  call void @leaf(i1 %c)
  call void @shared_leaf(i1 %c)
  call void @shared_caller(i1 %c)
  br label %loop
loop:
  call void @leaf(i1 %c)
  call void @caller(i1 %c)
  call void @spinner(i1 %c)
  call void @shared_leaf(i1 %c)
  call void @shared_caller(i1 %c)
  call void @shared_leaf(i1 %c)
  call void @shared_caller(i1 %c)
  call void @shared_leaf(i1 %c)
  call void @shared_caller(i1 %c)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
