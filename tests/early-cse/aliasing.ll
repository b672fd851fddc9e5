; Each way in which a write is known to spare a load, and where that knowledge ends.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each -passes=early-cse %s | FileCheck %s

declare void @anything()
declare void @keep(ptr)
declare void @arguments_only(ptr) memory(argmem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata)

define i32 @flags(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @flags(i32 %x, i32 %y) {
; CHECK-NEXT:    %a = add nsw i32 %x, %y
; CHECK-NEXT:    %c = mul i32 %a, %a
; CHECK-NEXT:    ret i32 %c
; CHECK-NEXT:  }
  %a = add nuw nsw i32 %x, %y
  %b = add nsw i32 %y, %x
  %c = mul i32 %a, %b
  ret i32 %c
}

define i32 @range_is_dropped(ptr %p) {
; CHECK-LABEL: define i32 @range_is_dropped(ptr %p) {
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    %c = mul i32 %a, %a
; CHECK-NEXT:    ret i32 %c
; CHECK-NEXT:  }
  %a = load i32, ptr %p, !range !{i32 0, i32 5}
  %b = load i32, ptr %p
  %c = mul i32 %a, %b
  ret i32 %c
}

define i32 @objects(ptr noalias %p, ptr %q) {
; CHECK-LABEL: define i32 @objects(ptr noalias %p, ptr %q) {
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    %beside = getelementptr i8, ptr %p, i64 4
; CHECK-NEXT:    store i32 2, ptr %beside
; CHECK-NEXT:    store i32 3, ptr %q
; CHECK-NEXT:    call void @arguments_only(ptr %q)
; CHECK-NEXT:    call void @anything()
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
  store i32 1, ptr %p
  %beside = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %beside
  store i32 3, ptr %q
  call void @arguments_only(ptr %q)
  call void @anything()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @escaped() {
; CHECK-LABEL: define i32 @escaped() {
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @keep(ptr %slot)
; CHECK-NEXT:    store i32 1, ptr %slot
; CHECK-NEXT:    call void @anything()
; CHECK-NEXT:    %v = load i32, ptr %slot
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @anything()
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @written_on_one_way(ptr %p, ptr %q, i1 %c) {
; CHECK-LABEL: define i32 @written_on_one_way(ptr %p, ptr %q, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    br i1 %c, label %some, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    store i8 2, ptr %q
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join:
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
entry:
  store i32 1, ptr %p
  br i1 %c, label %some, label %join
some:
  store i8 2, ptr %q
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @other_type_and_other_field(ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @other_type_and_other_field(ptr %p, ptr %q) {
; CHECK-NEXT:    store i32 1, ptr %p, !tbaa !6
; CHECK-NEXT:    store float 2.000000e+00, ptr %q, !tbaa !8
; CHECK-NEXT:    store i32 3, ptr %q, !tbaa !7
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
  store i32 1, ptr %p, !tbaa !6
  store float 2.0, ptr %q, !tbaa !8
  store i32 3, ptr %q, !tbaa !7
  %v = load i32, ptr %p, !tbaa !6
  ret i32 %v
}

define i32 @plain_int_may_be_a_field(ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @plain_int_may_be_a_field(ptr %p, ptr %q) {
; CHECK-NEXT:    store i32 1, ptr %p, !tbaa !6
; CHECK-NEXT:    store i32 3, ptr %q, !tbaa !5
; CHECK-NEXT:    %v = load i32, ptr %p, !tbaa !6
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  store i32 1, ptr %p, !tbaa !6
  store i32 3, ptr %q, !tbaa !5
  %v = load i32, ptr %p, !tbaa !6
  ret i32 %v
}

define i32 @scopes(ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @scopes(ptr %p, ptr %q) {
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    store i32 2, ptr %q, !noalias !11
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !11
  %v = load i32, ptr %p, !alias.scope !11
  ret i32 %v
}

define i32 @scope_declared_anew(ptr %p, ptr %q) {
; CHECK-LABEL: define i32 @scope_declared_anew(ptr %p, ptr %q) {
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    store i32 2, ptr %q, !noalias !11
; CHECK-NEXT:    call void @llvm.experimental.noalias.scope.decl(metadata !11)
; CHECK-NEXT:    %v = load i32, ptr %p, !alias.scope !11
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !11
  call void @llvm.experimental.noalias.scope.decl(metadata !11)
  %v = load i32, ptr %p, !alias.scope !11
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!4, !2, i64 0}
!7 = !{!4, !2, i64 4}
!8 = !{!3, !3, i64 0}
!9 = distinct !{!9}
!10 = distinct !{!10, !9}
!11 = !{!10}

; Once the freeze has gone, %q is seen to come from %a.
@g = global i32 0
define i32 @object_changes(i64 %i) {
; CHECK-LABEL: define i32 @object_changes(i64 %i) {
; CHECK-NEXT:  e:
; CHECK-NEXT:    %a = alloca [4 x i32]
; CHECK-NEXT:    %g0 = load i32, ptr @g
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %g1 = load i32, ptr @g
; CHECK-NEXT:    %q = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT:    store i32 1, ptr %a
; CHECK-NEXT:    store i32 2, ptr %q
; CHECK-NEXT:    %v = load i32, ptr %a
; CHECK-NEXT:    %c = icmp ne i32 %g1, %g0
; CHECK-NEXT:    br i1 %c, label %l, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
e:
  %a = alloca [4 x i32]
  %g0 = load i32, ptr @g
  br label %l
l:
  %g1 = load i32, ptr @g
  %p = freeze ptr %a
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %a
  store i32 2, ptr %q
  %v = load i32, ptr %a
  %c = icmp ne i32 %g1, %g0
  br i1 %c, label %l, label %x
x:
  ret i32 %v
}
