; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes='loop(licm)' %s | FileCheck %s
; A speculated load leaves every loop that its tag lets it leave, before it loses that tag.
target triple = "x86_64-pc-linux-gnu"

define void @leaves_both(ptr dereferenceable(16) align 8 %m, ptr %out, i1 %c, i1 %again) {
; CHECK-LABEL: define void @leaves_both(ptr dereferenceable(16) align 8 %m, ptr %out, i1 %c, i1 %again) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = getelementptr i8, ptr %m, i64 8
; CHECK-NEXT:    %columns = load i64, ptr %0, align 8
; CHECK-NEXT:    %at = getelementptr i8, ptr %m, i64 8
; CHECK-NEXT:    %cell = getelementptr double, ptr %out, i64 %columns
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    br i1 %c, label %body, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    store double 1.000000e+00, ptr %cell, !tbaa !4
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    store i64 0, ptr %out, !tbaa !4
; CHECK-NEXT:    br i1 %again, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %body, label %latch
body:
  %at = getelementptr inbounds i8, ptr %m, i64 8
  %columns = load i64, ptr %at, !tbaa !3
  %cell = getelementptr double, ptr %out, i64 %columns
  store double 1.0, ptr %cell, !tbaa !4
  br label %inner
latch:
  store i64 0, ptr %out, !tbaa !4
  br i1 %again, label %outer, label %done
done:
  ret void
}

define void @changed_by_outer(ptr dereferenceable(16) align 8 %m, ptr %out, i1 %c, i1 %again) {
; CHECK-LABEL: define void @changed_by_outer(ptr dereferenceable(16) align 8 %m, ptr %out, i1 %c, i1 %again) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %at = getelementptr i8, ptr %m, i64 8
; CHECK-NEXT:    br label %outer
; CHECK-EMPTY:
; CHECK-NEXT:  outer:
; CHECK-NEXT:    %columns = load i64, ptr %at, align 8
; CHECK-NEXT:    %cell = getelementptr double, ptr %out, i64 %columns
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  inner:
; CHECK-NEXT:    br i1 %c, label %body, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  body:
; CHECK-NEXT:    store double 1.000000e+00, ptr %cell, !tbaa !4
; CHECK-NEXT:    br label %inner
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    store i64 0, ptr %out, !tbaa !3
; CHECK-NEXT:    br i1 %again, label %outer, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %body, label %latch
body:
  %at = getelementptr inbounds i8, ptr %m, i64 8
  %columns = load i64, ptr %at, !tbaa !3
  %cell = getelementptr double, ptr %out, i64 %columns
  store double 1.0, ptr %cell, !tbaa !4
  br label %inner
latch:
  store i64 0, ptr %out, !tbaa !3
  br i1 %again, label %outer, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"double", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
