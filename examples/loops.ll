; Two loops as a C front end writes them, with every variable in memory.
; Try: gyre-opt -O2 -pass-remarks=. examples/loops.ll

target datalayout = "e-i64:64-n8:16:32:64"

; int triangle(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }
define i32 @triangle(i32 noundef %n) {
entry:
  %sum = alloca i32
  %i = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %test
test:
  %i.now = load i32, ptr %i
  %more = icmp slt i32 %i.now, %n
  br i1 %more, label %body, label %done
body:
  %sum.now = load i32, ptr %sum
  %sum.next = add nsw i32 %sum.now, %i.now
  store i32 %sum.next, ptr %sum
  %i.next = add nsw i32 %i.now, 1
  store i32 %i.next, ptr %i
  br label %test
done:
  %result = load i32, ptr %sum
  ret i32 %result
}

; void number(int *p, int n) { for (int i = 0; i < n; i++) p[i] = i; }
define void @number(ptr noundef %p, i32 noundef %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %i.now = load i32, ptr %i
  %more = icmp slt i32 %i.now, %n
  br i1 %more, label %body, label %done
body:
  %index = sext i32 %i.now to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %index
  store i32 %i.now, ptr %at
  %i.next = add nsw i32 %i.now, 1
  store i32 %i.next, ptr %i
  br label %test
done:
  ret void
}
