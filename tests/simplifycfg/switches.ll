; Switches made, pruned, and turned into comparisons and lookups.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg<switch-to-lookup;switch-range-to-icmp>' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

define i32 @linear(i32 %x) {
; CHECK-LABEL: define i32 @linear(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i32 %x, -3
; CHECK-NEXT:    %1 = icmp ult i32 %0, 3
; CHECK-NEXT:    %2 = mul i32 %0, 3
; CHECK-NEXT:    %3 = add i32 %2, 10
; CHECK-NEXT:    %4 = select i1 %1, i32 %3, i32 0
; CHECK-NEXT:    ret i32 %4
; CHECK-NEXT:  }
entry:
  switch i32 %x, label %join [ i32 3, label %a  i32 4, label %b  i32 5, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 10, %a ], [ 13, %b ], [ 16, %c ], [ 0, %entry ]
  ret i32 %r
}

define i8 @packed(i32 %x) {
; CHECK-LABEL: define i8 @packed(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i32 %x, -3
; CHECK-NEXT:    %1 = icmp ult i32 %0, 3
; CHECK-NEXT:    %2 = mul i32 %0, 8
; CHECK-NEXT:    %3 = lshr i32 590343, %2
; CHECK-NEXT:    %4 = trunc i32 %3 to i8
; CHECK-NEXT:    %5 = select i1 %1, i8 %4, i8 0
; CHECK-NEXT:    ret i8 %5
; CHECK-NEXT:  }
entry:
  switch i32 %x, label %join [ i32 3, label %a  i32 4, label %b  i32 5, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i8 [ 7, %a ], [ 2, %b ], [ 9, %c ], [ 0, %entry ]
  ret i8 %r
}

define i64 @table(i32 %x) {
; CHECK-LABEL: define i64 @table(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i32 %x, -3
; CHECK-NEXT:    %1 = icmp ult i32 %0, 3
; CHECK-NEXT:    br i1 %1, label %entry.lookup, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  entry.lookup:
; CHECK-NEXT:    %2 = zext i32 %0 to i64
; CHECK-NEXT:    %3 = getelementptr inbounds i64, ptr @switch.table.93b1a4fe5eef6786, i64 %2
; CHECK-NEXT:    %4 = load i64, ptr %3
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %r = phi i64 [ 0, %entry ], [ %4, %entry.lookup ]
; CHECK-NEXT:    ret i64 %r
; CHECK-NEXT:  }
entry:
  switch i32 %x, label %join [ i32 3, label %a  i32 4, label %b  i32 5, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i64 [ 7, %a ], [ 2, %b ], [ 9, %c ], [ 0, %entry ]
  ret i64 %r
}

define i64 @no_table(i32 %x) "no-jump-tables"="true" {
; CHECK-LABEL: define i64 @no_table(i32 %x) "no-jump-tables"="true" {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    switch i32 %x, label %join [
; CHECK-NEXT:      i32 3, label %a
; CHECK-NEXT:      i32 4, label %b
; CHECK-NEXT:      i32 5, label %c
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  a:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  b:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  c:
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %r = phi i64 [ 7, %a ], [ 2, %b ], [ 9, %c ], [ 0, %entry ]
; CHECK-NEXT:    ret i64 %r
; CHECK-NEXT:  }
entry:
  switch i32 %x, label %join [ i32 3, label %a  i32 4, label %b  i32 5, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i64 [ 7, %a ], [ 2, %b ], [ 9, %c ], [ 0, %entry ]
  ret i64 %r
}

declare void @work(i32)

define void @chain_to_range(i32 %x) {
; CHECK-LABEL: define void @chain_to_range(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i32 %x
; CHECK-NEXT:    %1 = add i32 %0, -10
; CHECK-NEXT:    %2 = icmp ult i32 %1, 3
; CHECK-NEXT:    br i1 %2, label %hit, label %done, !prof !1
; CHECK-EMPTY:
; CHECK-NEXT:  hit:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %one = icmp eq i32 %x, 11
  br i1 %one, label %hit, label %second, !prof !0
second:
  %two = icmp ne i32 %x, 10
  br i1 %two, label %third, label %hit
third:
  %three = icmp eq i32 %x, 12
  br i1 %three, label %hit, label %done
hit:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

; The low bit leaves two cases, and nothing for the default.
define void @known_bits(i32 %x) {
; CHECK-LABEL: define void @known_bits(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %bit = and i32 %x, 1
; CHECK-NEXT:    %0 = icmp eq i32 %bit, 1
; CHECK-NEXT:    br i1 %0, label %odd, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  odd:
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %bit = and i32 %x, 1
  switch i32 %bit, label %never [ i32 0, label %done  i32 1, label %odd  i32 2, label %never2 ]
never:
  call void @work(i32 8)
  br label %done
never2:
  call void @work(i32 9)
  br label %done
odd:
  call void @work(i32 1)
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 1}
