; Only the phis that are read are made. A slot whose address is seen stays.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='mem2reg' %s | FileCheck %s

declare void @keep(ptr)

define i32 @sum(i32 %n) {
; CHECK-LABEL: define i32 @sum(i32 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %total = phi i32 [ 0, %entry ], [ %new, %loop ]
; CHECK-NEXT:    %new = add i32 %total, %n
; CHECK-NEXT:    %more = icmp ult i32 %new, 100
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 %new
; CHECK-NEXT:  }
entry:
  %total = alloca i32
  %scratch = alloca i32
  store i32 0, ptr %total
  br label %loop
loop:
  store i32 %n, ptr %scratch
  %old = load i32, ptr %total
  %step = load i32, ptr %scratch
  %new = add i32 %old, %step
  store i32 %new, ptr %total
  %more = icmp ult i32 %new, 100
  br i1 %more, label %loop, label %done
done:
  %result = load i32, ptr %total
  ret i32 %result
}

define i32 @through_a_pointer() {
; CHECK-LABEL: define i32 @through_a_pointer() {
; CHECK-NEXT:    ret i32 7
; CHECK-NEXT:  }
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %v = load i32, ptr %x
  ret i32 %v
}

define i32 @stays() {
; CHECK-LABEL: define i32 @stays() {
; CHECK-NEXT:    %seen = alloca i32
; CHECK-NEXT:    %watched = alloca i32
; CHECK-NEXT:    call void @keep(ptr %seen)
; CHECK-NEXT:    store volatile i32 1, ptr %watched
; CHECK-NEXT:    %v = load i32, ptr %seen
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %seen = alloca i32
  %watched = alloca i32
  call void @keep(ptr %seen)
  store volatile i32 1, ptr %watched
  %v = load i32, ptr %seen
  ret i32 %v
}
