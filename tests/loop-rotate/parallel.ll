; The header's accesses change iteration, so they leave the groups that make this loop parallel.
; RUN: gyre-opt -verify-each -passes='loop(loop-rotate)' %s | FileCheck %s

; CHECK-LABEL: @parallel
; CHECK: body:
; CHECK: store {{.*}}, !llvm.access.group
; CHECK: load i32, ptr %p{{$}}
define void @parallel(ptr %p, ptr %q) {
entry:
  br label %head
head:
  %x = load i32, ptr %p, !llvm.access.group !0
  %more = icmp ne i32 %x, 0
  br i1 %more, label %body, label %done
body:
  store i32 %x, ptr %q, !llvm.access.group !0
  br label %head, !llvm.loop !1
done:
  ret void
}

; CHECK-LABEL: @parallel_later
; CHECK: body:
; CHECK: store {{.*}}, !llvm.access.group
; CHECK: load i32, ptr %p{{$}}
define void @parallel_later(ptr %p, ptr %q) {
entry:
  br label %head
head:
  %x = load i32, ptr %p, !llvm.access.group !0
  %more = icmp ne i32 %x, 0
  br i1 %more, label %body, label %done
body:
  store i32 %x, ptr %q, !llvm.access.group !0
  br label %head, !llvm.loop !3
done:
  ret void
}

; CHECK-LABEL: @not_parallel
; CHECK: body:
; CHECK: store {{.*}}, !llvm.access.group
; CHECK: load i32, ptr %p, !llvm.access.group
define void @not_parallel(ptr %p, ptr %q) {
entry:
  br label %head
head:
  %x = load i32, ptr %p, !llvm.access.group !0
  %more = icmp ne i32 %x, 0
  br i1 %more, label %body, label %done
body:
  store i32 %x, ptr %q, !llvm.access.group !0
  br label %head, !llvm.loop !5
done:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.followup_all", !2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
