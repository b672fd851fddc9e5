; What is known of a value unless it is poison must not decide a comparison of other values.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=indvars %s | FileCheck %s

target datalayout = "e-n8:16:32:64"

; %v is poison on the first iteration only, so induction has nothing to start from.
define void @induction_signed(i8 noundef %a, i4 noundef %k, ptr %p) {
; CHECK-LABEL: define void @induction_signed(i8 noundef %a, i4 noundef %k, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %s = add nsw i8 %a, 100
; CHECK-NEXT:    %w = sext i8 %s to i16
; CHECK-NEXT:    %z = sext i8 %a to i16
; CHECK-NEXT:    %lim = add i16 %z, 100
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %v = phi i16 [ %w, %entry ], [ 127, %h ]
; CHECK-NEXT:    %t = icmp sge i16 %v, %lim
; CHECK-NEXT:    store i1 %t, ptr %p
; CHECK-NEXT:    %e = call i1 @c()
; CHECK-NEXT:    br i1 %e, label %h, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %s = add nsw i8 %a, 100
  %w = sext i8 %s to i16
  %z = sext i8 %a to i16
  %lim = add i16 %z, 100
  br label %h
h:
  %v = phi i16 [%w,%entry],[127,%h]
  %t = icmp sge i16 %v, %lim
  store i1 %t, ptr %p
  %e = call i1 @c()
  br i1 %e, label %h, label %x
x:
  ret void
}

define i1 @induction_unsigned(i8 noundef %a, ptr %p) {
; CHECK-LABEL: define i1 @induction_unsigned(i8 noundef %a, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %s = add nuw i8 %a, 100
; CHECK-NEXT:    %b = add i8 %a, 100
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %v = phi i8 [ %s, %entry ], [ 100, %h ]
; CHECK-NEXT:    %t = icmp ule i8 %v, %b
; CHECK-NEXT:    %e = call i1 @c()
; CHECK-NEXT:    br i1 %e, label %h, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    %t.lcssa = phi i1 [ %t, %h ]
; CHECK-NEXT:    ret i1 %t.lcssa
; CHECK-NEXT:  }
entry:
  %s = add nuw i8 %a, 100
  %b = add i8 %a, 100
  br label %h
h:
  %v = phi i8 [%s,%entry],[100,%h]
  %t = icmp ule i8 %v, %b
  %e = call i1 @c()
  br i1 %e, label %h, label %x
x:
  ret i1 %t
}

declare i1 @c()

; %v is poison and unused, so its range says nothing of %a.
define void @sibling_nuw(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-LABEL: define void @sibling_nuw(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %some, label %j
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    %s = add nuw i8 %a, 100
; CHECK-NEXT:    br label %j
; CHECK-EMPTY:
; CHECK-NEXT:  j:
; CHECK-NEXT:    %ok = phi i1 [ true, %some ], [ false, %entry ]
; CHECK-NEXT:    %v = phi i8 [ %s, %some ], [ 100, %entry ]
; CHECK-NEXT:    %b = add i8 %a, 100
; CHECK-NEXT:    br i1 %ok, label %h.preheader, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  h.preheader:
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ %i1, %h ], [ 0, %h.preheader ]
; CHECK-NEXT:    %t = icmp ult i8 %i, %b
; CHECK-NEXT:    store volatile i1 %t, ptr %p
; CHECK-NEXT:    %i1 = add nuw nsw i8 %i, 1
; CHECK-NEXT:    %e = icmp ne i8 %i1, 10
; CHECK-NEXT:    br i1 %e, label %h, label %x.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  x.loopexit:
; CHECK-NEXT:    br label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %some, label %j
some:
  %s = add nuw i8 %a, 100
  br label %j
j:
  %ok = phi i1 [true,%some],[false,%entry]
  %v = phi i8 [%s,%some],[100,%entry]
  %b = add i8 %a, 100
  br i1 %ok, label %h, label %x
h:
  %i = phi i8 [0,%j],[%i1,%h]
  %t = icmp ult i8 %i, %b
  store volatile i1 %t, ptr %p
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i1, 10
  br i1 %e, label %h, label %x
x:
  ret void
}

define void @sibling_nsw(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-LABEL: define void @sibling_nsw(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %some, label %j
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    %s = add nsw i8 %a, 100
; CHECK-NEXT:    %w = sext i8 %s to i16
; CHECK-NEXT:    br label %j
; CHECK-EMPTY:
; CHECK-NEXT:  j:
; CHECK-NEXT:    %ok = phi i1 [ true, %some ], [ false, %entry ]
; CHECK-NEXT:    %v = phi i16 [ %w, %some ], [ 0, %entry ]
; CHECK-NEXT:    br i1 %ok, label %h.preheader, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  h.preheader:
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ %i1, %h ], [ 50, %h.preheader ]
; CHECK-NEXT:    %t = icmp slt i8 %a, %i
; CHECK-NEXT:    store volatile i1 %t, ptr %p
; CHECK-NEXT:    %i1 = add nuw nsw i8 %i, 1
; CHECK-NEXT:    %e = icmp ne i8 %i1, 60
; CHECK-NEXT:    br i1 %e, label %h, label %x.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  x.loopexit:
; CHECK-NEXT:    br label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %some, label %j
some:
  %s = add nsw i8 %a, 100
  %w = sext i8 %s to i16
  br label %j
j:
  %ok = phi i1 [true,%some],[false,%entry]
  %v = phi i16 [%w,%some],[0,%entry]
  br i1 %ok, label %h, label %x
h:
  %i = phi i8 [50,%j],[%i1,%h]
  %t = icmp slt i8 %a, %i
  store volatile i1 %t, ptr %p
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i1, 60
  br i1 %e, label %h, label %x
x:
  ret void
}

define void @sibling_range(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-LABEL: define void @sibling_range(i8 noundef %a, i1 noundef %c, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %some, label %j
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    %s = call range(i8 0, 5) i8 @llvm.umin.i8(i8 %a, i8 -56)
; CHECK-NEXT:    br label %j
; CHECK-EMPTY:
; CHECK-NEXT:  j:
; CHECK-NEXT:    %ok = phi i1 [ true, %some ], [ false, %entry ]
; CHECK-NEXT:    %v = phi i8 [ %s, %some ], [ 0, %entry ]
; CHECK-NEXT:    %b = call i8 @llvm.umin.i8(i8 %a, i8 -56)
; CHECK-NEXT:    br i1 %ok, label %h.preheader, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  h.preheader:
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ %i1, %h ], [ 50, %h.preheader ]
; CHECK-NEXT:    %t = icmp ult i8 %b, %i
; CHECK-NEXT:    store volatile i1 %t, ptr %p
; CHECK-NEXT:    %i1 = add nuw nsw i8 %i, 1
; CHECK-NEXT:    %e = icmp ne i8 %i1, 60
; CHECK-NEXT:    br i1 %e, label %h, label %x.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  x.loopexit:
; CHECK-NEXT:    br label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %c, label %some, label %j
some:
  %s = call range(i8 0, 5) i8 @llvm.umin.i8(i8 %a, i8 200)
  br label %j
j:
  %ok = phi i1 [true,%some],[false,%entry]
  %v = phi i8 [%s,%some],[0,%entry]
  %b = call i8 @llvm.umin.i8(i8 %a, i8 200)
  br i1 %ok, label %h, label %x
h:
  %i = phi i8 [50,%j],[%i1,%h]
  %t = icmp ult i8 %b, %i
  store volatile i1 %t, ptr %p
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i1, 60
  br i1 %e, label %h, label %x
x:
  ret void
}

; The exit on %m may never be reached, and then %m may be poison.
define void @unreached_count(i4 noundef %a, i1 noundef %c, i1 noundef %stop, ptr %p) {
; CHECK-LABEL: define void @unreached_count(i4 noundef %a, i1 noundef %c, i1 noundef %stop, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %z = zext i4 %a to i8
; CHECK-NEXT:    br label %o
; CHECK-EMPTY:
; CHECK-NEXT:  o:
; CHECK-NEXT:    %m = phi i8 [ %z, %entry ], [ %m1, %ol ]
; CHECK-NEXT:    %k = phi i8 [ 0, %entry ], [ %k1, %ol ]
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ 0, %o ], [ %i1, %l ]
; CHECK-NEXT:    %s = add nuw i8 %i, %k
; CHECK-NEXT:    %t = icmp ule i8 %s, %z
; CHECK-NEXT:    store volatile i1 %t, ptr %p
; CHECK-NEXT:    br i1 %stop, label %ol, label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i1 = add nuw nsw i8 %i, 1
; CHECK-NEXT:    %e = icmp ne i8 %i, %m
; CHECK-NEXT:    br i1 %e, label %h, label %ol
; CHECK-EMPTY:
; CHECK-NEXT:  ol:
; CHECK-NEXT:    %ma = sub nuw i8 %m, 1
; CHECK-NEXT:    %mb = sub nuw i8 %m, 2
; CHECK-NEXT:    %m1 = select i1 %c, i8 %ma, i8 %mb
; CHECK-NEXT:    %k1 = add nuw nsw i8 %k, 1
; CHECK-NEXT:    %f = icmp ne i8 %k1, 20
; CHECK-NEXT:    br i1 %f, label %o, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %z = zext i4 %a to i8
  br label %o
o:
  %m = phi i8 [%z,%entry],[%m1,%ol]
  %k = phi i8 [0,%entry],[%k1,%ol]
  br label %h
h:
  %i = phi i8 [0,%o],[%i1,%l]
  %s = add nuw i8 %i, %k
  %t = icmp ule i8 %s, %z
  store volatile i1 %t, ptr %p
  br i1 %stop, label %ol, label %l
l:
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i, %m
  br i1 %e, label %h, label %ol
ol:
  %ma = sub nuw i8 %m, 1
  %mb = sub nuw i8 %m, 2
  %m1 = select i1 %c, i8 %ma, i8 %mb
  %k1 = add i8 %k, 1
  %f = icmp ult i8 %k1, 20
  br i1 %f, label %o, label %x
x:
  ret void
}

