; Not all bytes survive as an `x86_fp80`: LLVM rewrites the odd encodings when it reads them.
; RUN: gyre-opt -verify-each -passes=sroa,instsimplify %s | FileCheck %s

target datalayout = "e-i64:64-f80:128-n8:16:32:64"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; CHECK-LABEL: @zeroed
; CHECK: phi x86_fp80
define void @zeroed(ptr %out, x86_fp80 %x, i1 %c) {
entry:
  %slot = alloca x86_fp80
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 10, i1 false)
  br i1 %c, label %set, label %copy
set:
  store x86_fp80 %x, ptr %slot
  br label %copy
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 10, i1 false)
  ret void
}

; CHECK-LABEL: @patterned
; CHECK: @llvm.memset
; CHECK: @llvm.memcpy
define void @patterned(ptr %out, x86_fp80 %x, i1 %c) {
entry:
  %slot = alloca x86_fp80
  call void @llvm.memset.p0.i64(ptr %slot, i8 3, i64 10, i1 false)
  br i1 %c, label %set, label %copy
set:
  store x86_fp80 %x, ptr %slot
  br label %copy
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 10, i1 false)
  ret void
}

; CHECK-LABEL: @usual_encoding
; CHECK-NEXT: ret x86_fp80 0xK00018000000000000000
define x86_fp80 @usual_encoding() {
  %x = bitcast i80 u0x18000000000000000 to x86_fp80
  ret x86_fp80 %x
}

; CHECK-LABEL: @odd_encoding
; CHECK-NEXT: bitcast
define x86_fp80 @odd_encoding() {
  %x = bitcast i80 u0x10000000000000000 to x86_fp80
  ret x86_fp80 %x
}
