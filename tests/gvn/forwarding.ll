; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes=inferattrs,gvn %s | FileCheck %s
; Loads that take their values from stores of other types, fills, copies and allocations.
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @unknown(ptr)
declare ptr @calloc(i64, i64)

@pair = global { i32, i32, [8 x i32] } zeroinitializer

define i16 @part_of_store(ptr %p, i64 %x) {
; CHECK-LABEL: define i16 @part_of_store(ptr %p, i64 %x) {
; CHECK-NEXT:    store i64 %x, ptr %p
; CHECK-NEXT:    %at = getelementptr i8, ptr %p, i64 2
; CHECK-NEXT:    %1 = lshr i64 %x, 16
; CHECK-NEXT:    %2 = trunc i64 %1 to i16
; CHECK-NEXT:    ret i16 %2
; CHECK-NEXT:  }
  store i64 %x, ptr %p
  %at = getelementptr i8, ptr %p, i64 2
  %v = load i16, ptr %at
  ret i16 %v
}

define ptr @no_pointer_from_integer(ptr %p, i64 %x) {
; CHECK-LABEL: define ptr @no_pointer_from_integer(ptr %p, i64 %x) {
; CHECK-NEXT:    store i64 %x, ptr %p
; CHECK-NEXT:    %v = load ptr, ptr %p
; CHECK-NEXT:    ret ptr %v
; CHECK-NEXT:  }
  store i64 %x, ptr %p
  %v = load ptr, ptr %p
  ret ptr %v
}

define i32 @no_lane_through_integer(ptr %p, <2 x i32> %x) {
; CHECK-LABEL: define i32 @no_lane_through_integer(ptr %p, <2 x i32> %x) {
; CHECK-NEXT:    store <2 x i32> %x, ptr %p
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  store <2 x i32> %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @filled(ptr %p) {
; CHECK-LABEL: define i32 @filled(ptr %p) {
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
; CHECK-NEXT:    %at = getelementptr i8, ptr %p, i64 12
; CHECK-NEXT:    ret i32 16843009
; CHECK-NEXT:  }
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 16, i1 false)
  %at = getelementptr i8, ptr %p, i64 12
  %v = load i32, ptr %at
  ret i32 %v
}

define i32 @copied(ptr %p) {
; CHECK-LABEL: define i32 @copied(ptr %p) {
; CHECK-NEXT:    %slot = alloca [16 x i8]
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 8 %p, i64 16, i1 false)
; CHECK-NEXT:    %at = getelementptr i8, ptr %slot, i64 4
; CHECK-NEXT:    %1 = getelementptr i8, ptr %p, i64 4
; CHECK-NEXT:    %v = load i32, ptr %1, align 4
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %slot = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 8 %p, i64 16, i1 false)
  %at = getelementptr i8, ptr %slot, i64 4
  %v = load i32, ptr %at
  ret i32 %v
}

define i32 @original_has_changed(ptr %p) {
; CHECK-LABEL: define i32 @original_has_changed(ptr %p) {
; CHECK-NEXT:    %slot = alloca [16 x i8]
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 16, i1 false)
; CHECK-NEXT:    store i32 0, ptr %p
; CHECK-NEXT:    %v = load i32, ptr %slot
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %slot = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 16, i1 false)
  store i32 0, ptr %p
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @allocated(ptr %other, i64 %i) {
; CHECK-LABEL: define i32 @allocated(ptr %other, i64 %i) {
; CHECK-NEXT:    %p = call ptr @calloc(i64 8, i64 4)
; CHECK-NEXT:    store i32 1, ptr %other
; CHECK-NEXT:    %at = getelementptr i32, ptr %p, i64 %i
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
  %p = call ptr @calloc(i64 8, i64 4)
  store i32 1, ptr %other
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

define i32 @escapes_only_later(ptr %p) {
; CHECK-LABEL: define i32 @escapes_only_later(ptr %p) {
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    store i32 1, ptr %slot
; CHECK-NEXT:    call void @unknown(ptr %p)
; CHECK-NEXT:    call void @unknown(ptr %slot)
; CHECK-NEXT:    %after = load i32, ptr %slot
; CHECK-NEXT:    %sum = add i32 1, %after
; CHECK-NEXT:    ret i32 %sum
; CHECK-NEXT:  }
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @unknown(ptr %p)
  %before = load i32, ptr %slot
  call void @unknown(ptr %slot)
  %after = load i32, ptr %slot
  %sum = add i32 %before, %after
  ret i32 %sum
}

define i32 @other_field_of_any_element(ptr %p, i64 %i, i64 %j) {
; CHECK-LABEL: define i32 @other_field_of_any_element(ptr %p, i64 %i, i64 %j) {
; CHECK-NEXT:    %first = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i64 0
; CHECK-NEXT:    %second = getelementptr inbounds [3 x i32], ptr %p, i64 %j, i64 1
; CHECK-NEXT:    store i32 1, ptr %first
; CHECK-NEXT:    store i32 2, ptr %second
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
  %first = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i64 0
  %second = getelementptr inbounds [3 x i32], ptr %p, i64 %j, i64 1
  store i32 1, ptr %first
  store i32 2, ptr %second
  %v = load i32, ptr %first
  ret i32 %v
}

define i32 @fields_may_wrap_onto_each_other(ptr %p, i64 %i, i64 %j) {
; CHECK-LABEL: define i32 @fields_may_wrap_onto_each_other(ptr %p, i64 %i, i64 %j) {
; CHECK-NEXT:    %first = getelementptr [3 x i32], ptr %p, i64 %i, i64 0
; CHECK-NEXT:    %second = getelementptr [3 x i32], ptr %p, i64 %j, i64 1
; CHECK-NEXT:    store i32 1, ptr %first
; CHECK-NEXT:    store i32 2, ptr %second
; CHECK-NEXT:    %v = load i32, ptr %first
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %first = getelementptr [3 x i32], ptr %p, i64 %i, i64 0
  %second = getelementptr [3 x i32], ptr %p, i64 %j, i64 1
  store i32 1, ptr %first
  store i32 2, ptr %second
  %v = load i32, ptr %first
  ret i32 %v
}

define i32 @global_spelled_two_ways(i64 %i, i64 %n) {
; CHECK-LABEL: define i32 @global_spelled_two_ways(i64 %i, i64 %n) {
; CHECK-NEXT:    store i32 1, ptr getelementptr (i8, ptr @pair, i64 4)
; CHECK-NEXT:    %low = and i64 %i, 7
; CHECK-NEXT:    %element = getelementptr i32, ptr getelementptr (i8, ptr @pair, i64 8), i64 %low
; CHECK-NEXT:    store i32 2, ptr %element
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr getelementptr (i8, ptr @pair, i64 8), i8 0, i64 %n, i1 false)
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
  store i32 1, ptr getelementptr (i8, ptr @pair, i64 4)
  %low = and i64 %i, 7
  %element = getelementptr i32, ptr getelementptr (i8, ptr @pair, i64 8), i64 %low
  store i32 2, ptr %element
  call void @llvm.memset.p0.i64(ptr getelementptr (i8, ptr @pair, i64 8), i8 0, i64 %n, i1 false)
  %v = load i32, ptr getelementptr (i32, ptr @pair, i64 1)
  ret i32 %v
}

define i32 @invariant_is_not_undefined() {
; CHECK-LABEL: define i32 @invariant_is_not_undefined() {
; CHECK-NEXT:    %slot = alloca i64
; CHECK-NEXT:    store i64 1, ptr %slot
; CHECK-NEXT:    %v = load i32, ptr %slot, !invariant.load !0
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %slot = alloca i64
  store i64 1, ptr %slot
  %v = load i32, ptr %slot, !invariant.load !0
  ret i32 %v
}

!0 = !{}
