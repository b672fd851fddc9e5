; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='loop-mssa(licm)' %s | FileCheck %s
; RUN: gyre-opt -passes=licm -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=WHY

; WHY: @guarded, {{.*}} not known to be dereferenceable
; WHY: @clobbered, {{.*}} may be changed by the store to %q in %loop
; WHY: @called, {{.*}} may be changed by the call to @more in %loop

@total = global i32 0
declare i1 @more()

define i32 @hoist_sink_and_promote(ptr noalias %bound, i32 %k) {
; CHECK-LABEL: define i32 @hoist_sink_and_promote(ptr noalias %bound, i32 %k) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %n = load i32, ptr %bound
; CHECK-NEXT:    %step = udiv i32 100, %k
; CHECK-NEXT:    %0 = load i32, ptr @total, align 4
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %1 = phi i32 [ %0, %entry ], [ %new, %loop ]
; CHECK-NEXT:    %new = add i32 %1, %step
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %go = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %i.lcssa = phi i32 [ %i, %loop ]
; CHECK-NEXT:    %new.lcssa = phi i32 [ %new, %loop ]
; CHECK-NEXT:    store i32 %new.lcssa, ptr @total, align 4
; CHECK-NEXT:    %last = mul i32 %i.lcssa, 3
; CHECK-NEXT:    ret i32 %last
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %n = load i32, ptr %bound
  %step = udiv i32 100, %k
  %old = load i32, ptr @total
  %new = add i32 %old, %step
  store i32 %new, ptr @total
  %last = mul i32 %i, 3
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %last
}

; Only the load that cannot trap moves, without its promises. The store is not always run.
define void @guarded(ptr noalias %p, ptr noalias dereferenceable(4) %q, i32 %k, i1 %c) {
; CHECK-LABEL: define void @guarded(ptr noalias %p, ptr noalias dereferenceable(4) %q, i32 %k, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %b = load i32, ptr %q, align 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK-NEXT:    br i1 %c, label %some, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    %share = udiv i32 %b, %k
; CHECK-NEXT:    %sum = add i32 %a, %share
; CHECK-NEXT:    store i32 %sum, ptr @total
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    %go = icmp ult i32 %next, 5
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  br i1 %c, label %some, label %latch
some:
  %a = load i32, ptr %p
  %b = load i32, ptr %q, align 4, !noundef !{}
  %share = udiv i32 %b, %k
  %sum = add i32 %a, %share
  store i32 %sum, ptr @total
  br label %latch
latch:
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, 5
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @clobbered(ptr %p, ptr %q) {
; CHECK-LABEL: define void @clobbered(ptr %p, ptr %q) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %n = load i32, ptr %p
; CHECK-NEXT:    %less = sub i32 %n, 1
; CHECK-NEXT:    store i32 %less, ptr %q
; CHECK-NEXT:    %go = icmp ugt i32 %n, 5
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %n = load i32, ptr %p
  %less = sub i32 %n, 1
  store i32 %less, ptr %q
  %go = icmp ugt i32 %n, 5
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i32 @called(ptr %p) {
; CHECK-LABEL: define i32 @called(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %n = load i32, ptr %p
; CHECK-NEXT:    %go = call i1 @more()
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %n.lcssa = phi i32 [ %n, %loop ]
; CHECK-NEXT:    ret i32 %n.lcssa
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %n = load i32, ptr %p
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i32 %n
}

define void @volatile_stays(ptr %p) {
; CHECK-LABEL: define void @volatile_stays(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    %go = load volatile i1, ptr %p
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %go = load volatile i1, ptr %p
  br i1 %go, label %loop, label %done
done:
  ret void
}

; Where the guard fails, the address is poison until it loses its flags.
define void @roundabout_address(ptr noalias dereferenceable(4) %p, i1 %c) {
; CHECK-LABEL: define void @roundabout_address(ptr noalias dereferenceable(4) %p, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %far = getelementptr i8, ptr %p, i64 100
; CHECK-NEXT:    %back = getelementptr i8, ptr %far, i64 -100
; CHECK-NEXT:    %v = load i32, ptr %back, align 1
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br i1 %c, label %some, label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  some:
; CHECK-NEXT:    store i32 %v, ptr @total
; CHECK-NEXT:    br label %latch
; CHECK-EMPTY:
; CHECK-NEXT:  latch:
; CHECK-NEXT:    %go = call i1 @more()
; CHECK-NEXT:    br i1 %go, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  br i1 %c, label %some, label %latch
some:
  %far = getelementptr inbounds i8, ptr %p, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -100
  %v = load i32, ptr %back
  store i32 %v, ptr @total
  br label %latch
latch:
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; Once %s is promoted, %q is seen to come from %a.
@g = global ptr null
define i32 @object_changes(i64 %z) {
; CHECK-LABEL: define i32 @object_changes(i64 %z) {
; CHECK-NEXT:  e:
; CHECK-NEXT:    %a = alloca [4 x i32]
; CHECK-NEXT:    %s = alloca ptr
; CHECK-NEXT:    store i32 0, ptr %a
; CHECK-NEXT:    br label %l
; CHECK-EMPTY:
; CHECK-NEXT:  l:
; CHECK-NEXT:    %i = phi i64 [ 0, %e ], [ %n, %l ]
; CHECK-NEXT:    store i32 7, ptr %a
; CHECK-NEXT:    %k = mul i64 %i, %z
; CHECK-NEXT:    %q = getelementptr i32, ptr %a, i64 %k
; CHECK-NEXT:    %v = load i32, ptr %q
; CHECK-NEXT:    %n = add i64 %i, 1
; CHECK-NEXT:    %c = icmp ne i64 %n, 3
; CHECK-NEXT:    br i1 %c, label %l, label %x
; CHECK-EMPTY:
; CHECK-NEXT:  x:
; CHECK-NEXT:    %r = phi i32 [ %v, %l ]
; CHECK-NEXT:    store ptr null, ptr %s, align 8
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
e:
  %a = alloca [4 x i32]
  %s = alloca ptr
  store i32 0, ptr %a
  br label %l
l:
  %i = phi i64 [0, %e], [%n, %l]
  store ptr %a, ptr %s
  %p = load ptr, ptr %s
  store ptr null, ptr %s
  store i32 7, ptr %a
  %k = mul i64 %i, %z
  %q = getelementptr i32, ptr %p, i64 %k
  %v = load i32, ptr %q
  %n = add i64 %i, 1
  %c = icmp ne i64 %n, 3
  br i1 %c, label %l, label %x
x:
  %r = phi i32 [%v, %l]
  ret i32 %r
}
