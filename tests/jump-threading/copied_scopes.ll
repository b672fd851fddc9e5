; A copy of a scope's declaration also begins the old scope anew, since the code after the copy names that one.
; RUN: gyre-opt -S -passes=jump-threading %s | gyre-check --function threaded %s - | FileCheck %s
; RUN: gyre-opt -S -passes='loop(loop-split)' %s | gyre-check --function refilled %s - | FileCheck %s
; RUN: gyre-opt -S -passes='loop(simple-loop-unswitch<nontrivial>)' %s | gyre-check --function versioned %s - | FileCheck %s
; RUN: gyre-opt -S -passes='loop(loop-rotate)' %s | gyre-check --function rotated %s - | FileCheck %s

; CHECK: checked 1 of 1 changed functions: 0 with a difference

@g = global i8 0

declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @threaded(ptr noundef dereferenceable(64) %a, i1 noundef %c, i1 noundef %d) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add i8 %i, 1
  %p = getelementptr i8, ptr %a, i8 %i
  %q = getelementptr i8, ptr %a, i8 %i.next
  br i1 %c, label %left, label %right
left:
  store volatile i8 0, ptr @g
  br label %join
right:
  store volatile i8 1, ptr @g
  br label %join
join:
  %k = phi i1 [ true, %left ], [ %d, %right ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %k, label %work, label %latch
work:
  %x = load i8, ptr %p, !noalias !2
  store i8 %x, ptr %q, !alias.scope !2
  br label %latch
latch:
  %more = icmp ult i8 %i.next, 32
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i8 @refilled(ptr noundef dereferenceable(64) %a) {
entry:
  br label %outer
outer:
  %at0 = phi i8 [ 0, %entry ], [ %at.next, %body ]
  %end0 = phi i8 [ 0, %entry ], [ %end, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %inner
inner:
  %at = phi i8 [ %at0, %outer ], [ %end, %fill ]
  %end = phi i8 [ %end0, %outer ], [ %end.next, %fill ]
  %empty = icmp eq i8 %at, %end
  br i1 %empty, label %more, label %body
more:
  %over = icmp uge i8 %end, 8
  br i1 %over, label %done, label %fill
fill:
  %end.next = add i8 %end, 4
  br label %inner
body:
  %at.next = add i8 %at, 1
  %p = getelementptr i8, ptr %a, i8 %at
  %q = getelementptr i8, ptr %a, i8 %at.next
  %x = load i8, ptr %p, !noalias !2
  store i8 %x, ptr %q, !alias.scope !2
  br label %outer
done:
  ret i8 0
}

define void @versioned(ptr noundef dereferenceable(64) %a, i1 noundef %c) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %after ]
  %i.next = add i8 %i, 1
  br label %loop
loop:
  %j = phi i8 [ 0, %outer ], [ %j.next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %c, label %yes, label %latch
yes:
  store volatile i8 0, ptr @g
  br label %latch
latch:
  %j.next = add i8 %j, 1
  %again = icmp ult i8 %j.next, 3
  br i1 %again, label %loop, label %after
after:
  %p = getelementptr i8, ptr %a, i8 %i
  %q = getelementptr i8, ptr %a, i8 %i.next
  %x = load i8, ptr %p, !noalias !2
  store i8 %x, ptr %q, !alias.scope !2
  %more = icmp ult i8 %i.next, 32
  br i1 %more, label %outer, label %done
done:
  ret void
}

define i8 @rotated(ptr noundef dereferenceable(64) %a) {
entry:
  br label %loop
loop:
  %j = phi i8 [ 0, %entry ], [ %j.next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %again = icmp ult i8 %j, 3
  br i1 %again, label %body, label %after
body:
  store i8 %j, ptr %a, !alias.scope !2
  %j.next = add i8 %j, 1
  br label %loop
after:
  %x = load i8, ptr %a, !noalias !2
  ret i8 %x
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
