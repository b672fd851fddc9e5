; Offsets wrap at the index width, and the linker decides the length of an `appending` array.
; RUN: gyre-opt -verify-each -passes=lower-constant-intrinsics %s | FileCheck %s

target datalayout = "e-p2:32:32-i64:64-n32:64"

@narrow = addrspace(2) global [8 x i8] zeroinitializer
@list = appending global [4 x i8] zeroinitializer

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i64 @llvm.objectsize.i64.p2(ptr addrspace(2), i1, i1, i1)

; CHECK-LABEL: @wraps(
; CHECK: ret i64 6
define i64 @wraps() {
  %a = alloca [8 x i8]
  %b = getelementptr i8, ptr %a, i64 9223372036854775807
  %c = getelementptr i8, ptr %b, i64 9223372036854775807
  %d = getelementptr i8, ptr %c, i64 4
  %size = call i64 @llvm.objectsize.i64.p0(ptr %d, i1 false, i1 true, i1 false)
  ret i64 %size
}

; CHECK-LABEL: @wraps_narrow(
; CHECK: ret i64 6
define i64 @wraps_narrow() {
  %b = getelementptr i8, ptr addrspace(2) @narrow, i32 2147483647
  %c = getelementptr i8, ptr addrspace(2) %b, i32 2147483647
  %d = getelementptr i8, ptr addrspace(2) %c, i32 4
  %size = call i64 @llvm.objectsize.i64.p2(ptr addrspace(2) %d, i1 false, i1 true, i1 false)
  ret i64 %size
}

; CHECK-LABEL: @truncated_index(
; CHECK: ret i64 -1
define i64 @truncated_index(i64 %i) {
  %p = getelementptr i8, ptr addrspace(2) @narrow, i64 %i
  %size = call i64 @llvm.objectsize.i64.p2(ptr addrspace(2) %p, i1 false, i1 true, i1 true)
  ret i64 %size
}

; CHECK-LABEL: @appended(
; CHECK: ret i64 -1
define i64 @appended() {
  %size = call i64 @llvm.objectsize.i64.p0(ptr @list, i1 false, i1 true, i1 false)
  ret i64 %size
}
