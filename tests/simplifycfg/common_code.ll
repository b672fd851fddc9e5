; Hoisting and sinking.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg<hoist-common-insts;sink-common-insts>' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @work(i32)
declare void @other()
declare void @apart() nomerge

define void @both_ends(i1 %c, i32 %x, ptr %p) {
; CHECK-LABEL: define void @both_ends(i1 %c, i32 %x, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %a = add i32 %x, 1
; CHECK-NEXT:    br i1 %c, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @work(i32 %a)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    call void @other()
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %0 = phi i32 [ 1, %yes ], [ %a, %no ]
; CHECK-NEXT:    store i32 %0, ptr %p
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %yes, label %no
yes:
  %a = add nsw i32 %x, 1
  call void @work(i32 %a)
  store i32 1, ptr %p
  br label %join
no:
  %b = add i32 %x, 1
  call void @other()
  store i32 %b, ptr %p
  br label %join
join:
  ret void
}

; A lifetime marker must name its slot, and `nomerge` calls stay apart.
define void @kept(i1 %c) {
; CHECK-LABEL: define void @kept(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %s = alloca i32
; CHECK-NEXT:    %t = alloca i32
; CHECK-NEXT:    br i1 %c, label %yes, label %no
; CHECK-EMPTY:
; CHECK-NEXT:  yes:
; CHECK-NEXT:    call void @apart()
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %s)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  no:
; CHECK-NEXT:    call void @apart()
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %t)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %s = alloca i32
  %t = alloca i32
  br i1 %c, label %yes, label %no
yes:
  call void @apart()
  call void @llvm.lifetime.end.p0(ptr %s)
  br label %join
no:
  call void @apart()
  call void @llvm.lifetime.end.p0(ptr %t)
  br label %join
join:
  ret void
}
