; Two arms that only load become one load from a chosen address, so a search of a tree has no branch.
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg<sink-common-insts>' %s | FileCheck %s

target datalayout = "e-i64:64-n32:64"

; CHECK-LABEL: define ptr @child(
; CHECK-NOT: br
; CHECK: [[OFFSET:%[^ ]+]] = select i1 %less, i64 16, i64 24
; CHECK: getelementptr i8, ptr %node, i64 [[OFFSET]]
; CHECK: load ptr, ptr %{{[a-z.0-9]+}}{{$}}
; CHECK-LABEL: define ptr @volatile_child(
; CHECK: br i1 %less
define ptr @child(ptr %node, i1 %less) {
entry:
  br i1 %less, label %left, label %right
left:
  %at.left = getelementptr inbounds i8, ptr %node, i64 16
  %first = load ptr, ptr %at.left, !nonnull !0
  br label %join
right:
  %at.right = getelementptr i8, ptr %node, i64 24
  %second = load ptr, ptr %at.right
  br label %join
join:
  %next = phi ptr [ %first, %left ], [ %second, %right ]
  ret ptr %next
}

define ptr @volatile_child(ptr %node, i1 %less) {
entry:
  br i1 %less, label %left, label %right
left:
  %at.left = getelementptr inbounds i8, ptr %node, i64 16
  %first = load volatile ptr, ptr %at.left, !nonnull !0
  br label %join
right:
  %at.right = getelementptr i8, ptr %node, i64 24
  %second = load volatile ptr, ptr %at.right
  br label %join
join:
  %next = phi ptr [ %first, %left ], [ %second, %right ]
  ret ptr %next
}

!0 = !{}
