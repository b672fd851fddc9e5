; Addresses through phis and selects, and parts that bytes are copied through.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=sroa %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @opaque()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; The other address has just been read, so reading it again is safe.
define i32 @maximum(i32 %x, ptr %p) {
; CHECK-LABEL: define i32 @maximum(i32 %x, ptr %p) {
; CHECK-NEXT:    %y = load i32, ptr %p
; CHECK-NEXT:    %c = icmp slt i32 %x, %y
; CHECK-NEXT:    %1 = load i32, ptr %p, align 4
; CHECK-NEXT:    %r = select i1 %c, i32 %1, i32 %x
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %p
  %c = icmp slt i32 %x, %y
  %larger = select i1 %c, ptr %p, ptr %slot
  %r = load i32, ptr %larger
  ret i32 %r
}

; The call may have freed it since.
define i32 @may_be_freed(i32 %x, ptr %p) {
; CHECK-LABEL: define i32 @may_be_freed(i32 %x, ptr %p) {
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    store i32 %x, ptr %slot
; CHECK-NEXT:    %y = load i32, ptr %p
; CHECK-NEXT:    call void @opaque()
; CHECK-NEXT:    %c = icmp slt i32 %x, %y
; CHECK-NEXT:    %larger = select i1 %c, ptr %p, ptr %slot
; CHECK-NEXT:    %r = load i32, ptr %larger
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %p
  call void @opaque()
  %c = icmp slt i32 %x, %y
  %larger = select i1 %c, ptr %p, ptr %slot
  %r = load i32, ptr %larger
  ret i32 %r
}

define i32 @field_through_phi(i1 %c, i32 %x, ptr %p) {
; CHECK-LABEL: define i32 @field_through_phi(i1 %c, i32 %x, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %other, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    %0 = getelementptr i8, ptr %p, i64 4
; CHECK-NEXT:    %1 = load i32, ptr %0, align 4
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %r = phi i32 [ %x, %entry ], [ %1, %other ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
entry:
  %slot = alloca { i32, i32 }
  %second = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr %second
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %pair = phi ptr [ %slot, %entry ], [ %p, %other ]
  %field = getelementptr i8, ptr %pair, i64 4
  %r = load i32, ptr %field
  ret i32 %r
}

; The load cannot move above the store.
define i32 @written_after_phi(i1 %c, ptr %p) {
; CHECK-LABEL: define i32 @written_after_phi(i1 %c, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    store i32 1, ptr %slot
; CHECK-NEXT:    br i1 %c, label %other, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  other:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %chosen = phi ptr [ %slot, %entry ], [ %p, %other ]
; CHECK-NEXT:    store i32 2, ptr %p
; CHECK-NEXT:    %r = load i32, ptr %chosen
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %chosen = phi ptr [ %slot, %entry ], [ %p, %other ]
  store i32 2, ptr %p
  %r = load i32, ptr %chosen
  ret i32 %r
}

; The load sees a phi, and the copy still takes the bytes as they are.
define i64 @mirrored(i1 %c, ptr %in, ptr %out) {
; CHECK-LABEL: define i64 @mirrored(i1 %c, ptr %in, ptr %out) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot.0 = alloca i64
; CHECK-NEXT:    br i1 %c, label %copy, label %set
; CHECK-EMPTY:
; CHECK-NEXT:  copy:
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %slot.0, ptr %in, i64 8, i1 false)
; CHECK-NEXT:    %0 = load i64, ptr %in, align 1
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  set:
; CHECK-NEXT:    store i64 2, ptr %slot.0
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %slot.01 = phi i64 [ %0, %copy ], [ 2, %set ]
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot.0, i64 8, i1 false)
; CHECK-NEXT:    ret i64 %slot.01
; CHECK-NEXT:  }
entry:
  %slot = alloca i64
  br i1 %c, label %copy, label %set
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %in, i64 8, i1 false)
  br label %join
set:
  store i64 2, ptr %slot
  br label %join
join:
  %tag = load i64, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 8, i1 false)
  ret i64 %tag
}

define <16 x i8> @other_lanes(<2 x i64> %v) {
; CHECK-LABEL: define <16 x i8> @other_lanes(<2 x i64> %v) {
; CHECK-NEXT:    %1 = bitcast <2 x i64> %v to <16 x i8>
; CHECK-NEXT:    ret <16 x i8> %1
; CHECK-NEXT:  }
  %slot = alloca [16 x i8], align 16
  store <2 x i64> %v, ptr %slot
  %r = load <16 x i8>, ptr %slot
  ret <16 x i8> %r
}
