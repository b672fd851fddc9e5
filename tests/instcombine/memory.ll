; Slots, scopes, sinking and library calls: each change, and where it must stop.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=instcombine %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
@text = private constant [4 x i8] c"abc\00"

declare void @keep(ptr)
declare i64 @strlen(ptr)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)

define void @only_written(i64 %i) {
; CHECK-LABEL: define void @only_written(i64 %i) {
; CHECK-NEXT:    %volatile = alloca i32
; CHECK-NEXT:    %escaped = alloca i32
; CHECK-NEXT:    store volatile i32 1, ptr %volatile
; CHECK-NEXT:    store i32 1, ptr %escaped
; CHECK-NEXT:    call void @keep(ptr %escaped)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %gone = alloca [4 x i32]
  %volatile = alloca i32
  %escaped = alloca i32
  %p = getelementptr i32, ptr %gone, i64 %i
  store i32 1, ptr %p
  store volatile i32 1, ptr %volatile
  store i32 1, ptr %escaped
  call void @keep(ptr %escaped)
  ret void
}

define i32 @copied_twice(i64 %i) {
; CHECK-LABEL: define i32 @copied_twice(i64 %i) {
; CHECK-NEXT:    %shifted = alloca [3 x i32], align 4
; CHECK-NEXT:    %p = getelementptr i32, ptr @table, i64 %i
; CHECK-NEXT:    %q = getelementptr i32, ptr %shifted, i64 %i
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %shifted, ptr @table, i64 12, i1 false)
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    %b = load i32, ptr %q
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %shifted, ptr getelementptr (i8, ptr @table, i64 4), i64 12, i1 false)
; CHECK-NEXT:    %c = load i32, ptr %p
; CHECK-NEXT:    %d = load i32, ptr %q
; CHECK-NEXT:    %ab = add i32 %a, %b
; CHECK-NEXT:    %cd = add i32 %c, %d
; CHECK-NEXT:    %r = xor i32 %ab, %cd
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
  %gone = alloca [4 x i32], align 16
  %shifted = alloca [3 x i32], align 4
  %p = getelementptr i32, ptr %gone, i64 %i
  %q = getelementptr i32, ptr %shifted, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %gone, ptr @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %shifted, ptr @table, i64 12, i1 false)
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %gone, ptr @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %shifted, ptr getelementptr (i8, ptr @table, i64 4), i64 12, i1 false)
  %c = load i32, ptr %p
  %d = load i32, ptr %q
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %r = xor i32 %ab, %cd
  ret i32 %r
}

define i32 @copied_from_constant(i64 %i) {
; CHECK-LABEL: define i32 @copied_from_constant(i64 %i) {
; CHECK-NEXT:    %changed = alloca [4 x i32], align 16
; CHECK-NEXT:    %stricter = alloca [4 x i32], align 32
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %changed, ptr @table, i64 16, i1 false)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %stricter, ptr @table, i64 16, i1 false)
; CHECK-NEXT:    store i32 9, ptr %changed
; CHECK-NEXT:    %p = getelementptr i32, ptr @table, i64 %i
; CHECK-NEXT:    %q = getelementptr i32, ptr %changed, i64 %i
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    %b = load i32, ptr %q
; CHECK-NEXT:    %c = load i32, ptr %stricter, align 32
; CHECK-NEXT:    %ab = add i32 %a, %b
; CHECK-NEXT:    %r = add i32 %ab, %c
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
  %gone = alloca [4 x i32], align 16
  %changed = alloca [4 x i32], align 16
  %stricter = alloca [4 x i32], align 32
  call void @llvm.lifetime.start.p0(ptr %gone)
  call void @llvm.memcpy.p0.p0.i64(ptr %gone, ptr @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %changed, ptr @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %stricter, ptr @table, i64 16, i1 false)
  store i32 9, ptr %changed
  %p = getelementptr i32, ptr %gone, i64 %i
  %q = getelementptr i32, ptr %changed, i64 %i
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %c = load i32, ptr %stricter, align 32
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}

define void @fortified(ptr %p, ptr %q, i64 %n) {
; CHECK-LABEL: define void @fortified(ptr %p, ptr %q, i64 %n) {
; CHECK-NEXT:    %small = and i64 %n, 15
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %small, i1 false)
; CHECK-NEXT:    %may_fail = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %small, i64 14)
; CHECK-NEXT:    store i32 6513249, ptr %p, align 1
; CHECK-NEXT:    %fails = call ptr @__strcpy_chk(ptr %p, ptr @text, i64 3)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %small = and i64 %n, 15
  %unknown = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %n, i64 -1)
  %enough = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %small, i64 15)
  %may_fail = call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %small, i64 14)
  %fits = call ptr @__strcpy_chk(ptr %p, ptr @text, i64 4)
  %fails = call ptr @__strcpy_chk(ptr %p, ptr @text, i64 3)
  ret void
}

define i64 @not_builtin() {
; CHECK-LABEL: define i64 @not_builtin() {
; CHECK-NEXT:    %own = call i64 @strlen(ptr @text) nobuiltin
; CHECK-NEXT:    %r = add i64 %own, 3
; CHECK-NEXT:    ret i64 %r
; CHECK-NEXT:  }
  %known = call i64 @strlen(ptr @text)
  %own = call i64 @strlen(ptr @text) nobuiltin
  %r = add i64 %own, %known
  ret i64 %r
}

define i32 @sunk(i1 %c, ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @sunk(i1 %c, ptr %p, ptr %q) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %before = load i32, ptr %p
; CHECK-NEXT:    store i32 0, ptr %q
; CHECK-NEXT:    br i1 %c, label %used, label %unused
; CHECK-EMPTY:
; CHECK-NEXT:  used:
; CHECK-NEXT:    %after = load i32, ptr %p
; CHECK-NEXT:    %sum = add i32 %before, %after
; CHECK-NEXT:    ret i32 %sum
; CHECK-EMPTY:
; CHECK-NEXT:  unused:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
entry:
  %before = load i32, ptr %p
  store i32 0, ptr %q
  %after = load i32, ptr %p
  %sum = add i32 %before, %after
  br i1 %c, label %used, label %unused
used:
  ret i32 %sum
unused:
  ret i32 0
}

define i32 @scopes(ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @scopes(ptr %p, ptr %q) {
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata !0)
; CHECK-NEXT:    store i32 0, ptr %q, !noalias !0
; CHECK-NEXT:    store i32 1, ptr %q, !noalias !1
; CHECK-NEXT:    %r = load i32, ptr %p, !alias.scope !0
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i32 0, ptr %q, !noalias !0
  store i32 1, ptr %q, !noalias !1
  %r = load i32, ptr %p, !alias.scope !0
  ret i32 %r
}

!0 = !{!2}
!1 = !{!3}
!2 = distinct !{!2, !4}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
