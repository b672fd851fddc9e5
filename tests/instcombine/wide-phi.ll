; A phi with very many inputs waits for its next visit, and still gets it.
; RUN: gyre-opt -verify-each -passes=instcombine %s | FileCheck %s

; CHECK-NOT: phi i32
; CHECK: ret i32 0
define i32 @wide(i32 %x) {
entry:
  br label %head

head:
  %p = phi i32 [ 0, %entry ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ],
    [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ], [ %zero, %latch ]
  br label %latch

latch:
  %zero = sub i32 %x, %x
  switch i32 %x, label %exit [
    i32 0, label %head  i32 1, label %head  i32 2, label %head  i32 3, label %head  i32 4, label %head  i32 5, label %head
    i32 6, label %head  i32 7, label %head  i32 8, label %head  i32 9, label %head  i32 10, label %head  i32 11, label %head
    i32 12, label %head  i32 13, label %head  i32 14, label %head  i32 15, label %head  i32 16, label %head  i32 17, label %head
    i32 18, label %head  i32 19, label %head  i32 20, label %head  i32 21, label %head  i32 22, label %head  i32 23, label %head
    i32 24, label %head  i32 25, label %head  i32 26, label %head  i32 27, label %head  i32 28, label %head  i32 29, label %head
    i32 30, label %head  i32 31, label %head  i32 32, label %head  i32 33, label %head  i32 34, label %head  i32 35, label %head
    i32 36, label %head  i32 37, label %head  i32 38, label %head  i32 39, label %head  i32 40, label %head  i32 41, label %head
    i32 42, label %head  i32 43, label %head  i32 44, label %head  i32 45, label %head  i32 46, label %head  i32 47, label %head
    i32 48, label %head  i32 49, label %head  i32 50, label %head  i32 51, label %head  i32 52, label %head  i32 53, label %head
    i32 54, label %head  i32 55, label %head  i32 56, label %head  i32 57, label %head  i32 58, label %head  i32 59, label %head
    i32 60, label %head  i32 61, label %head  i32 62, label %head  i32 63, label %head  i32 64, label %head  i32 65, label %head
  ]

exit:
  ret i32 %p
}
