; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=licm %s | FileCheck %s

; After suspending, the frame may belong to another thread.
define ptr @suspends(i32 %m) presplitcoroutine {
; CHECK-LABEL: define ptr @suspends(i32 %m) presplitcoroutine {
; CHECK-NEXT:  e:
; CHECK-NEXT:    %a = alloca i32
; CHECK-NEXT:    %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
; CHECK-NEXT:    %sz = call i32 @llvm.coro.size.i32()
; CHECK-NEXT:    %mem = call ptr @malloc(i32 %sz)
; CHECK-NEXT:    %h = call ptr @llvm.coro.begin(token %id, ptr %mem)
; CHECK-NEXT:    store i32 0, ptr %a
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %v = load i32, ptr %a
; CHECK-NEXT:    %w = add i32 %v, 1
; CHECK-NEXT:    store i32 %w, ptr %a
; CHECK-NEXT:    %s = call i8 @llvm.coro.suspend(token none, i1 false)
; CHECK-NEXT:    switch i8 %s, label %susp.loopexit [
; CHECK-NEXT:      i8 0, label %r
; CHECK-NEXT:      i8 1, label %clean
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  r:
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  clean:
; CHECK-NEXT:    call void @use(ptr captures(none) %a)
; CHECK-NEXT:    br label %susp
; CHECK-EMPTY:
; CHECK-NEXT:  susp.loopexit:
; CHECK-NEXT:    br label %susp
; CHECK-EMPTY:
; CHECK-NEXT:  susp:
; CHECK-NEXT:    call void @llvm.coro.end(ptr %h, i1 false, token none)
; CHECK-NEXT:    ret ptr %h
; CHECK-NEXT:  }
e:
  %a = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %sz = call i32 @llvm.coro.size.i32()
  %mem = call ptr @malloc(i32 %sz)
  %h = call ptr @llvm.coro.begin(token %id, ptr %mem)
  store i32 0, ptr %a
  br label %l
l:
  %v = load i32, ptr %a
  %w = add i32 %v, 1
  store i32 %w, ptr %a
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %susp [i8 0, label %r  i8 1, label %clean]
r:
  br label %l
clean:
  call void @use(ptr captures(none) %a)
  br label %susp
susp:
  call void @llvm.coro.end(ptr %h, i1 false, token none)
  ret ptr %h
}
declare ptr @malloc(i32)
declare void @use(ptr)
