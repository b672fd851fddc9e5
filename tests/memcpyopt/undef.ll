; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -verify-each -passes=memcpyopt %s | FileCheck %s
; RUN: gyre-opt -S -passes=memcpyopt --validate %s -o %t
; Bytes that were `undef` must not be left as they were before, which may be poison.
target triple = "x86_64-pc-linux-gnu"

define i8 @copy_of_nothing() {
; CHECK-LABEL: define i8 @copy_of_nothing() {
; CHECK-NEXT:    %t = alloca [2 x i8]
; CHECK-NEXT:    %b = alloca [4 x i8]
; CHECK-NEXT:    store i8 poison, ptr %b
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 1 %b, i8 undef, i64 2, i1 false)
; CHECK-NEXT:    %v = load i8, ptr %b
; CHECK-NEXT:    %r = and i8 %v, 0
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
  %t = alloca [2 x i8]
  %b = alloca [4 x i8]
  store i8 poison, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %t, i64 2, i1 false)
  %v = load i8, ptr %b
  %r = and i8 %v, 0
  ret i8 %r
}

define i8 @in_place() {
; CHECK-LABEL: define i8 @in_place() {
; CHECK-NEXT:    %b = alloca [4 x i8]
; CHECK-NEXT:    store i32 poison, ptr %b, align 1
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 1 %b, i8 undef, i64 2, i1 false)
; CHECK-NEXT:    store i8 1, ptr %b
; CHECK-NEXT:    %p = getelementptr i8, ptr %b, i64 1
; CHECK-NEXT:    %v = load i8, ptr %p
; CHECK-NEXT:    %r = and i8 %v, 0
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
  %t = alloca [2 x i8]
  %b = alloca [4 x i8]
  store i32 poison, ptr %b, align 1
  store i8 1, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %t, i64 2, i1 false)
  %p = getelementptr i8, ptr %b, i64 1
  %v = load i8, ptr %p
  %r = and i8 %v, 0
  ret i8 %r
}

define i8 @merged() {
; CHECK-LABEL: define i8 @merged() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %t = alloca [2 x i8]
; CHECK-NEXT:    store i16 poison, ptr %t, align 1
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 1 %t, i8 undef, i64 2, i1 false)
; CHECK-NEXT:    store i8 1, ptr %t
; CHECK-NEXT:    br label %next
; CHECK-EMPTY:
; CHECK-NEXT:  next:
; CHECK-NEXT:    %p = getelementptr i8, ptr %t, i64 1
; CHECK-NEXT:    %v = load i8, ptr %p
; CHECK-NEXT:    %r = and i8 %v, 0
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
entry:
  %t = alloca [2 x i8]
  %u = alloca [2 x i8]
  store i16 poison, ptr %u, align 1
  call void @llvm.lifetime.start.p0(ptr %t)
  store i8 1, ptr %t
  br label %next
next:
  call void @llvm.memcpy.p0.p0.i64(ptr %u, ptr %t, i64 2, i1 false)
  %p = getelementptr i8, ptr %u, i64 1
  %v = load i8, ptr %p
  %r = and i8 %v, 0
  ret i8 %r
}

define i8 @restarted(ptr %from) {
; CHECK-LABEL: define i8 @restarted(ptr %from) {
; CHECK-NEXT:    %t = alloca i8
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %t)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %from, i64 1, i1 false)
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %t)
; CHECK-NEXT:    %v = load i8, ptr %t
; CHECK-NEXT:    %r = and i8 %v, 0
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
  %t = alloca i8
  call void @llvm.lifetime.start.p0(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %from, i64 1, i1 false)
  call void @llvm.lifetime.start.p0(ptr %t)
  %v = load i8, ptr %t
  %r = and i8 %v, 0
  ret i8 %r
}

define i8 @fresh_target() {
; CHECK-LABEL: define i8 @fresh_target() {
; CHECK-NEXT:    %b = alloca [4 x i8]
; CHECK-NEXT:    store i8 1, ptr %b
; CHECK-NEXT:    %v = load i8, ptr %b
; CHECK-NEXT:    ret i8 %v
; CHECK-NEXT:  }
  %t = alloca [2 x i8]
  %b = alloca [4 x i8]
  store i8 1, ptr %t
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %t, i64 2, i1 false)
  %v = load i8, ptr %b
  ret i8 %v
}
