; A switch on a three-way comparison becomes two branches.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg<no-speculate-blocks>' %s | FileCheck %s

declare void @work(i32)

define i32 @order(i8 %a, i8 %b) {
; CHECK-LABEL: define i32 @order(i8 %a, i8 %b) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp sgt i8 %a, %b
; CHECK-NEXT:    br i1 %0, label %greater, label %entry.order
; CHECK-EMPTY:
; CHECK-NEXT:  entry.order:
; CHECK-NEXT:    %1 = icmp slt i8 %a, %b
; CHECK-NEXT:    br i1 %1, label %less, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  less:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  greater:
; CHECK-NEXT:    call void @work(i32 2)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %result = phi i32 [ 5, %entry.order ], [ 6, %less ], [ 7, %greater ]
; CHECK-NEXT:    ret i32 %result
; CHECK-NEXT:  }
entry:
  %order = call i2 @llvm.scmp.i2.i8(i8 %a, i8 %b)
  switch i2 %order, label %join [ i2 -1, label %less
                                  i2 1, label %greater ]
less:
  call void @work(i32 1)
  br label %join
greater:
  call void @work(i32 2)
  br label %join
join:
  %result = phi i32 [ 5, %entry ], [ 6, %less ], [ 7, %greater ]
  ret i32 %result
}
