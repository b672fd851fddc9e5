; An exit is not given up for a later one whose count is poison when the first leaves at once.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=indvars %s | FileCheck %s

define i8 @chosen(i8 noundef %n, i1 noundef %c) {
; CHECK-LABEL: define i8 @chosen(i8 noundef %n, i1 noundef %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %m = add i8 %n, -1
; CHECK-NEXT:    %y = add nuw i8 %m, 1
; CHECK-NEXT:    %k = add i8 %n, -2
; CHECK-NEXT:    %z = add nuw i8 %k, 2
; CHECK-NEXT:    %x = select i1 %c, i8 %y, i8 %z
; CHECK-NEXT:    %lim = add i8 %x, -1
; CHECK-NEXT:    %0 = icmp ne i8 0, %n
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %i1, %l ]
; CHECK-NEXT:    br i1 %0, label %l, label %A
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i1 = add nuw i8 %i, 1
; CHECK-NEXT:    %b = icmp ne i8 %i, %lim
; CHECK-NEXT:    br i1 %b, label %h, label %B
; CHECK-EMPTY:
; CHECK-NEXT:  A:
; CHECK-NEXT:    ret i8 1
; CHECK-EMPTY:
; CHECK-NEXT:  B:
; CHECK-NEXT:    ret i8 2
; CHECK-NEXT:  }
entry:
  %m = add i8 %n, -1
  %y = add nuw i8 %m, 1
  %k = add i8 %n, -2
  %z = add nuw i8 %k, 2
  %x = select i1 %c, i8 %y, i8 %z
  %lim = add i8 %x, -1
  br label %h
h:
  %i = phi i8 [0, %entry], [%i1, %l]
  %a = icmp ne i8 %i, %n
  br i1 %a, label %l, label %A
l:
  %i1 = add i8 %i, 1
  %b = icmp ne i8 %i, %lim
  br i1 %b, label %h, label %B
A:
  ret i8 1
B:
  ret i8 2
}

define i8 @drift(i8 noundef %n, i1 noundef %c) {
; CHECK-LABEL: define i8 @drift(i8 noundef %n, i1 noundef %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %step = select i1 %c, i8 1, i8 2
; CHECK-NEXT:    %0 = icmp ne i8 0, %n
; CHECK-NEXT:    br label %o
; CHECK-EMPTY:
; CHECK-NEXT:  o:
; CHECK-NEXT:    %x = phi i8 [ %n, %entry ], [ %x1, %ol ]
; CHECK-NEXT:    %j = phi i8 [ 0, %entry ], [ %j1, %ol ]
; CHECK-NEXT:    %j1 = add nuw nsw i8 %j, 1
; CHECK-NEXT:    %odd = trunc i8 %j to i1
; CHECK-NEXT:    %xa = sub nuw i8 %x, 1
; CHECK-NEXT:    %xb = sub nuw i8 %x, 2
; CHECK-NEXT:    %x1 = select i1 %odd, i8 %xa, i8 %xb
; CHECK-NEXT:    %first = icmp eq i8 %j, 0
; CHECK-NEXT:    br i1 %first, label %ol, label %h.preheader
; CHECK-EMPTY:
; CHECK-NEXT:  h.preheader:
; CHECK-NEXT:    br label %h
; CHECK-EMPTY:
; CHECK-NEXT:  h:
; CHECK-NEXT:    %i = phi i8 [ %i1, %l ], [ 0, %h.preheader ]
; CHECK-NEXT:    br i1 %0, label %l, label %A
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i1 = add nuw i8 %i, 1
; CHECK-NEXT:    %b = icmp ne i8 %i, %x
; CHECK-NEXT:    br i1 %b, label %h, label %ol.loopexit
; CHECK-EMPTY:
; CHECK-NEXT:  ol.loopexit:
; CHECK-NEXT:    br label %ol
; CHECK-EMPTY:
; CHECK-NEXT:  ol:
; CHECK-NEXT:    %more = icmp ne i8 %j1, 3
; CHECK-NEXT:    br i1 %more, label %o, label %B
; CHECK-EMPTY:
; CHECK-NEXT:  A:
; CHECK-NEXT:    ret i8 1
; CHECK-EMPTY:
; CHECK-NEXT:  B:
; CHECK-NEXT:    ret i8 2
; CHECK-NEXT:  }
entry:
  %step = select i1 %c, i8 1, i8 2
  br label %o
o:
  %x = phi i8 [%n, %entry], [%x1, %ol]
  %j = phi i8 [0, %entry], [%j1, %ol]
  %j1 = add i8 %j, 1
  %odd = trunc i8 %j to i1
  %xa = sub nuw i8 %x, 1
  %xb = sub nuw i8 %x, 2
  %x1 = select i1 %odd, i8 %xa, i8 %xb
  %first = icmp eq i8 %j, 0
  br i1 %first, label %ol, label %h
h:
  %i = phi i8 [0, %o], [%i1, %l]
  %a = icmp ne i8 %i, %n
  br i1 %a, label %l, label %A
l:
  %i1 = add i8 %i, 1
  %b = icmp ne i8 %i, %x
  br i1 %b, label %h, label %ol
ol:
  %more = icmp ult i8 %j1, 3
  br i1 %more, label %o, label %B
A:
  ret i8 1
B:
  ret i8 2
}
