; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -verify-each -passes=tailcallelim %s | FileCheck %s
; Each call had slots with their own addresses and no contents, and its own `noalias` scopes.
target triple = "x86_64-pc-linux-gnu"

declare void @note(ptr captures(address))

define void @depth(i32 %n) {
; CHECK-LABEL: define void @depth(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %s = alloca i8
; CHECK-NEXT:    call void @note(ptr %s)
; CHECK-NEXT:    %c = icmp eq i32 %n, 0
; CHECK-NEXT:    br i1 %c, label %x, label %r
; CHECK-EMPTY:
; CHECK-NEXT:  r:
; CHECK-NEXT:    %m = sub i32 %n, 1
; CHECK-NEXT:    call void @depth(i32 %m)
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %s = alloca i8
  call void @note(ptr %s)
  %c = icmp eq i32 %n, 0
  br i1 %c, label %x, label %r
r:
  %m = sub i32 %n, 1
  call void @depth(i32 %m)
  ret void
x:
  ret void
}

define i8 @scoped(ptr %to, ptr %from, ptr %other, i32 %n) {
; CHECK-LABEL: define i8 @scoped(ptr %to, ptr %from, ptr %other, i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  entry.recurse:
; CHECK-NEXT:    %to.tr = phi ptr [ %to, %entry ], [ %from.tr, %r ]
; CHECK-NEXT:    %from.tr = phi ptr [ %from, %entry ], [ %to.tr, %r ]
; CHECK-NEXT:    %n.tr = phi i32 [ %n, %entry ], [ %m, %r ]
; CHECK-NEXT:    %x = load i8, ptr %from.tr
; CHECK-NEXT:    %y = add i8 %x, 1
; CHECK-NEXT:    store i8 %y, ptr %to.tr, !noalias !0
; CHECK-NEXT:    %c = icmp eq i32 %n.tr, 0
; CHECK-NEXT:    br i1 %c, label %e, label %r
; CHECK-EMPTY:
; CHECK-NEXT:  r:
; CHECK-NEXT:    %m = sub i32 %n.tr, 1
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  e:
; CHECK-NEXT:    ret i8 %x
; CHECK-NEXT:  }
entry:
  %x = load i8, ptr %from, !alias.scope !0
  %y = add i8 %x, 1
  store i8 %y, ptr %to, !noalias !0
  %c = icmp eq i32 %n, 0
  br i1 %c, label %e, label %r
r:
  %m = sub i32 %n, 1
  %v = call i8 @scoped(ptr %from, ptr %to, ptr %other, i32 %m)
  ret i8 %v
e:
  ret i8 %x
}

define i8 @unwritten(i1 noundef %again) {
; CHECK-LABEL: define i8 @unwritten(i1 noundef %again) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %s = alloca i8
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  entry.recurse:
; CHECK-NEXT:    %again.tr = phi i1 [ %again, %entry ], [ false, %r ]
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %s)
; CHECK-NEXT:    br i1 %again.tr, label %r, label %e
; CHECK-EMPTY:
; CHECK-NEXT:  r:
; CHECK-NEXT:    store i8 poison, ptr %s
; CHECK-NEXT:    br label %entry.recurse
; CHECK-EMPTY:
; CHECK-NEXT:  e:
; CHECK-NEXT:    %x = load i8, ptr %s
; CHECK-NEXT:    %y = and i8 %x, 0
; CHECK-NEXT:    ret i8 %y
; CHECK-NEXT:  }
entry:
  %s = alloca i8
  br i1 %again, label %r, label %e
r:
  store i8 poison, ptr %s
  %v = call i8 @unwritten(i1 false)
  ret i8 %v
e:
  %x = load i8, ptr %s
  %y = and i8 %x, 0
  ret i8 %y
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
