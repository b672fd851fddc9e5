@total = global i32 0

define i8 @count(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %next
}

define void @bump(ptr %step) {
  %by = load i32, ptr %step
  %old = load i32, ptr @total
  %new = add nsw i32 %old, %by
  store i32 %new, ptr @total
  ret void
}

define i8 @ranged(ptr %p) {
  %x = load i8, ptr %p, !range !0
  ret i8 %x
}

define internal i8 @double(i8 %x) {
  %y = add i8 %x, %x
  ret i8 %y
}

define i8 @caller(i8 %x) {
  %y = call i8 @double(i8 %x)
  ret i8 %y
}

define internal i1 @is_null(ptr %p) {
  %null = icmp eq ptr %p, null
  ret i1 %null
}

define void @never() {
  unreachable
}

!0 = !{i8 0, i8 9}
