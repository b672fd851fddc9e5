; What the new loop looks like, and the near matches that must be refused.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes=loop-reroll %s | FileCheck %s
; RUN: gyre-opt -passes=loop-reroll -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=WHY

; WHY: @may_overlap, {{.*}} interleaved
; WHY: @counter_is_returned, {{.*}} used after the loop
; WHY: @ordered_floats, {{.*}} differs between the copies
; WHY: @count_too_large, {{.*}} may not fit in 64 bits

declare void @use(i64)

; Only the alignment and the flags of both copies stay.
define void @apart(ptr noalias %to, ptr %from) {
; CHECK-LABEL: define void @apart(ptr noalias %to, ptr %from) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %index = phi i64 [ 0, %entry ], [ %index.next, %loop ]
; CHECK-NEXT:    %to0.rolled = getelementptr [4 x i8], ptr %to, i64 %index
; CHECK-NEXT:    %from0.rolled = getelementptr [4 x i8], ptr %from, i64 %index
; CHECK-NEXT:    %a = load i32, ptr %from0.rolled, align 4
; CHECK-NEXT:    %c = add nsw i32 %a, 1
; CHECK-NEXT:    store i32 %c, ptr %to0.rolled, align 4
; CHECK-NEXT:    %index.next = add i64 %index, 1
; CHECK-NEXT:    %index.test = icmp ne i64 %index.next, 10
; CHECK-NEXT:    br i1 %index.test, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %j = or i64 %i, 1
  %from0 = getelementptr i32, ptr %from, i64 %i
  %from1 = getelementptr i32, ptr %from, i64 %j
  %to0 = getelementptr i32, ptr %to, i64 %i
  %to1 = getelementptr i32, ptr %to, i64 %j
  %a = load i32, ptr %from0, align 8
  %b = load i32, ptr %from1, align 4
  %c = add nuw nsw i32 %a, 1
  %d = add nsw i32 1, %b
  store i32 %c, ptr %to0
  store i32 %d, ptr %to1
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @may_overlap(ptr %to, ptr %from) {
; CHECK-LABEL: define void @may_overlap(ptr %to, ptr %from) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %j = add i64 %i, 1
; CHECK-NEXT:    %from0 = getelementptr i8, ptr %from, i64 %i
; CHECK-NEXT:    %from1 = getelementptr i8, ptr %from, i64 %j
; CHECK-NEXT:    %to0 = getelementptr i8, ptr %to, i64 %i
; CHECK-NEXT:    %to1 = getelementptr i8, ptr %to, i64 %j
; CHECK-NEXT:    %a = load i8, ptr %from0
; CHECK-NEXT:    %b = load i8, ptr %from1
; CHECK-NEXT:    store i8 %a, ptr %to0
; CHECK-NEXT:    store i8 %b, ptr %to1
; CHECK-NEXT:    %next = add i64 %i, 2
; CHECK-NEXT:    %more = icmp ult i64 %next, 10
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %j = add i64 %i, 1
  %from0 = getelementptr i8, ptr %from, i64 %i
  %from1 = getelementptr i8, ptr %from, i64 %j
  %to0 = getelementptr i8, ptr %to, i64 %i
  %to1 = getelementptr i8, ptr %to, i64 %j
  %a = load i8, ptr %from0
  %b = load i8, ptr %from1
  store i8 %a, ptr %to0
  store i8 %b, ptr %to1
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @counter_is_returned() {
; CHECK-LABEL: define i64 @counter_is_returned() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %j = add i64 %i, 1
; CHECK-NEXT:    call void @use(i64 %i)
; CHECK-NEXT:    call void @use(i64 %j)
; CHECK-NEXT:    %next = add i64 %i, 2
; CHECK-NEXT:    %more = icmp ult i64 %next, 10
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %i.lcssa = phi i64 [ %i, %loop ]
; CHECK-NEXT:    ret i64 %i.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %j = add i64 %i, 1
  call void @use(i64 %i)
  call void @use(i64 %j)
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

define float @ordered_floats(ptr %p) {
; CHECK-LABEL: define float @ordered_floats(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %sum = phi float [ 0.000000e+00, %entry ], [ %sum.next, %loop ]
; CHECK-NEXT:    %at0 = getelementptr float, ptr %p, i64 %i
; CHECK-NEXT:    %at1 = getelementptr float, ptr %at0, i64 1
; CHECK-NEXT:    %a = load float, ptr %at0
; CHECK-NEXT:    %b = load float, ptr %at1
; CHECK-NEXT:    %pair = fadd float %a, %b
; CHECK-NEXT:    %sum.next = fadd float %sum, %pair
; CHECK-NEXT:    %next = add i64 %i, 2
; CHECK-NEXT:    %more = icmp ult i64 %next, 10
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %sum.next.lcssa = phi float [ %sum.next, %loop ]
; CHECK-NEXT:    ret float %sum.next.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%sum.next, %loop]
  %at0 = getelementptr float, ptr %p, i64 %i
  %at1 = getelementptr float, ptr %at0, i64 1
  %a = load float, ptr %at0
  %b = load float, ptr %at1
  %pair = fadd float %a, %b
  %sum.next = fadd float %sum, %pair
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret float %sum.next
}

define float @reassociated_floats(ptr %p) {
; CHECK-LABEL: define float @reassociated_floats(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %sum = phi float [ 0.000000e+00, %entry ], [ %sum.next.rolled, %loop ]
; CHECK-NEXT:    %index = phi i64 [ 0, %entry ], [ %index.next, %loop ]
; CHECK-NEXT:    %at0.rolled = getelementptr [1 x i8], ptr %p, i64 %index
; CHECK-NEXT:    %a = load i8, ptr %at0.rolled, align 1
; CHECK-NEXT:    %x = uitofp i8 %a to float
; CHECK-NEXT:    %index.next = add i64 %index, 1
; CHECK-NEXT:    %index.test = icmp ne i64 %index.next, 10
; CHECK-NEXT:    %sum.next.rolled = fadd reassoc float %sum, %x
; CHECK-NEXT:    br i1 %index.test, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %sum.next.lcssa = phi float [ %sum.next.rolled, %loop ]
; CHECK-NEXT:    ret float %sum.next.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%sum.next, %loop]
  %at0 = getelementptr i8, ptr %p, i64 %i
  %at1 = getelementptr i8, ptr %at0, i64 1
  %a = load i8, ptr %at0
  %b = load i8, ptr %at1
  %x = uitofp i8 %a to float
  %y = uitofp i8 %b to float
  %pair = fadd reassoc nnan float %x, %y
  %sum.next = fadd reassoc nnan float %sum, %pair
  %next = add i64 %i, 2
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret float %sum.next
}

define void @count_too_large(i64 %n) {
; CHECK-LABEL: define void @count_too_large(i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    call void @use(i64 7)
; CHECK-NEXT:    call void @use(i64 7)
; CHECK-NEXT:    %next = add i64 %i, 1
; CHECK-NEXT:    %more = icmp ne i64 %next, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  call void @use(i64 7)
  call void @use(i64 7)
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Up to 512 iterations do not fit the old counter's type.
define void @count_is_widened(i8 %n) {
; CHECK-LABEL: define void @count_is_widened(i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i8 %n
; CHECK-NEXT:    %1 = add i8 %0, -1
; CHECK-NEXT:    %2 = zext i8 %1 to i32
; CHECK-NEXT:    %3 = shl i32 %2, 1
; CHECK-NEXT:    %4 = add i32 %3, 2
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %index = phi i32 [ 0, %entry ], [ %index.next, %loop ]
; CHECK-NEXT:    call void @use(i64 7)
; CHECK-NEXT:    %index.next = add i32 %index, 1
; CHECK-NEXT:    %index.test = icmp ne i32 %index.next, %4
; CHECK-NEXT:    br i1 %index.test, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  call void @use(i64 7)
  call void @use(i64 7)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The phi now carries the first result too, which may be a NaN.
define float @phi_loses_flags(ptr %p) {
; CHECK-LABEL: define float @phi_loses_flags(ptr %p) {
; CHECK-NEXT:  e:
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %s = phi float [ 0.000000e+00, %e ], [ %s1, %l ]
; CHECK-NEXT:    %index = phi i64 [ 0, %e ], [ %index.next, %l ]
; CHECK-NEXT:    %a.rolled = getelementptr [4 x i8], ptr %p, i64 %index
; CHECK-NEXT:    %x = load float, ptr %a.rolled, align 4
; CHECK-NEXT:    %s1 = call float @h(float %s, float %x)
; CHECK-NEXT:    %index.next = add i64 %index, 1
; CHECK-NEXT:    %index.test = icmp ne i64 %index.next, 8
; CHECK-NEXT:    br i1 %index.test, label %l, label %x1
; CHECK-EMPTY:
; CHECK-NEXT:  x1:
; CHECK-NEXT:    %r = phi float [ %s1, %l ]
; CHECK-NEXT:    ret float %r
; CHECK-NEXT:  }
e:
  br label %l
l:
  %i = phi i64 [0, %e], [%n, %l]
  %s = phi nnan float [0.0, %e], [%s2, %l]
  %a = getelementptr float, ptr %p, i64 %i
  %x = load float, ptr %a
  %s1 = call float @h(float %s, float %x)
  %j = add i64 %i, 1
  %b = getelementptr float, ptr %p, i64 %j
  %y = load float, ptr %b
  %s2 = call float @h(float %s1, float %y)
  %n = add i64 %i, 2
  %c = icmp ne i64 %n, 8
  br i1 %c, label %l, label %x1
x1:
  %r = phi float [%s2, %l]
  ret float %r
}
declare float @h(float, float)
