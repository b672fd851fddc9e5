; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=sroa %s | FileCheck %s

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @keep(ptr)

; The types of the last slot reach back through the copies, and the unread bytes go.
define ptr @through_copies(ptr %p) {
; CHECK-LABEL: define ptr @through_copies(ptr %p) {
; CHECK-NEXT:    %1 = load i32, ptr %p, align 16
; CHECK-NEXT:    %2 = getelementptr inbounds i8, ptr %p, i64 8
; CHECK-NEXT:    %3 = load ptr, ptr %2, align 8
; CHECK-NEXT:    %end = getelementptr i8, ptr %3, i32 %1
; CHECK-NEXT:    ret ptr %end
; CHECK-NEXT:  }
  %first = alloca [24 x i8]
  %second = alloca [24 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %first, ptr align 16 %p, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 24, i1 false)
  %at = getelementptr i8, ptr %second, i64 8
  %base = load ptr, ptr %at
  %offset = load i32, ptr %second
  %end = getelementptr i8, ptr %base, i32 %offset
  ret ptr %end
}

define i32 @fill_then_overwrite(i8 %x) {
; CHECK-LABEL: define i32 @fill_then_overwrite(i8 %x) {
; CHECK-NEXT:    %1 = zext i8 1 to i32
; CHECK-NEXT:    %2 = zext i8 %x to i32
; CHECK-NEXT:    %3 = shl i32 %2, 8
; CHECK-NEXT:    %4 = or i32 %1, %3
; CHECK-NEXT:    %5 = zext i16 257 to i32
; CHECK-NEXT:    %6 = shl i32 %5, 16
; CHECK-NEXT:    %7 = or i32 %4, %6
; CHECK-NEXT:    ret i32 %7
; CHECK-NEXT:  }
  %slot = alloca i32
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 4, i1 false)
  %at = getelementptr i8, ptr %slot, i64 1
  store i8 %x, ptr %at
  %all = load i32, ptr %slot
  ret i32 %all
}

define float @members({i32, i32} %pair) {
; CHECK-LABEL: define float @members({ i32, i32 } %pair) {
; CHECK-NEXT:    %1 = extractvalue { i32, i32 } %pair, 1
; CHECK-NEXT:    %2 = bitcast i32 %1 to float
; CHECK-NEXT:    ret float %2
; CHECK-NEXT:  }
  %slot = alloca {i32, i32}
  store {i32, i32} %pair, ptr %slot
  %at = getelementptr {i32, i32}, ptr %slot, i64 0, i32 1
  %bits = load float, ptr %at
  ret float %bits
}

; As an integer, the poison lane would spoil the other.
define i16 @vector_stays(i32 %x) {
; CHECK-LABEL: define i16 @vector_stays(i32 %x) {
; CHECK-NEXT:    %slot = alloca <2 x i32>
; CHECK-NEXT:    %lanes = insertelement <2 x i32> poison, i32 %x, i64 0
; CHECK-NEXT:    store <2 x i32> %lanes, ptr %slot
; CHECK-NEXT:    %first = load i16, ptr %slot
; CHECK-NEXT:    ret i16 %first
; CHECK-NEXT:  }
  %slot = alloca <2 x i32>
  %lanes = insertelement <2 x i32> poison, i32 %x, i64 0
  store <2 x i32> %lanes, ptr %slot
  %first = load i16, ptr %slot
  ret i16 %first
}

define i32 @escaped_stays(i32 %x) {
; CHECK-LABEL: define i32 @escaped_stays(i32 %x) {
; CHECK-NEXT:    %slot = alloca [2 x i32]
; CHECK-NEXT:    %at = getelementptr i32, ptr %slot, i64 1
; CHECK-NEXT:    store i32 %x, ptr %at
; CHECK-NEXT:    call void @keep(ptr %slot)
; CHECK-NEXT:    %now = load i32, ptr %at
; CHECK-NEXT:    ret i32 %now
; CHECK-NEXT:  }
  %slot = alloca [2 x i32]
  %at = getelementptr i32, ptr %slot, i64 1
  store i32 %x, ptr %at
  call void @keep(ptr %slot)
  %now = load i32, ptr %at
  ret i32 %now
}

; The source of the copy is itself loaded from the slot.
define i64 @source_in_slot(ptr %q) {
; CHECK-LABEL: define i64 @source_in_slot(ptr %q) {
; CHECK-NEXT:    %1 = load i64, ptr %q, align 1
; CHECK-NEXT:    ret i64 %1
; CHECK-NEXT:  }
  %s = alloca {ptr, i64}
  store ptr %q, ptr %s
  %p = load ptr, ptr %s
  %d = getelementptr i8, ptr %s, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %p, i64 8, i1 false)
  %v = load i64, ptr %d
  ret i64 %v
}

; As a float, the poison bytes would spoil the other on the way through.
define i8 @relayed(i1 %c) {
; CHECK-LABEL: define i8 @relayed(i1 %c) {
; CHECK-NEXT:    %in = alloca i32
; CHECK-NEXT:    %out = alloca i32
; CHECK-NEXT:    %s = alloca i32
; CHECK-NEXT:    call void @nop(ptr %in, ptr %out)
; CHECK-NEXT:    store i32 poison, ptr %in
; CHECK-NEXT:    store i8 7, ptr %in
; CHECK-NEXT:    store float 1.000000e+00, ptr %s
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 4, i1 false)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 4, i1 false)
; CHECK-NEXT:    %v = load i8, ptr %out
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
  %in = alloca i32
  %out = alloca i32
  %s = alloca i32
  call void @nop(ptr %in, ptr %out)
  store i32 poison, ptr %in
  store i8 7, ptr %in
  store float 1.0, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %in, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 4, i1 false)
  %v = load i8, ptr %out
  ret i8 %v
}
declare void @nop(ptr, ptr)
