define i32 @sum3(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %more = icmp ult i64 %i, 3
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %total = add i32 %sum, %x
  %next = add i64 %i, 1
  br label %loop
done:
  ret i32 %sum
}
