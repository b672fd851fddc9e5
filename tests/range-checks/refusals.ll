; Why a check stays.
; RUN: gyre-opt -passes=irce -pass-remarks-missed=irce -disable-output %s 2>&1 | FileCheck %s
; RUN: gyre-opt -passes='irce<threshold=2>' -pass-remarks-missed=irce -disable-output %s 2>&1 | FileCheck %s --check-prefix=SMALL

target datalayout = "e-i64:64-n8:16:32:64"

declare void @fail(i64) noreturn
declare void @work()
declare void @once() noduplicate
declare void @barrier() convergent

; CHECK: @squares, loop %loop: a check tests a value that does not change by a fixed step
define void @squares(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %square = mul i64 %i, %i
  %ok = icmp ult i64 %square, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @calls, loop %loop: its checks stay: its calls cost more
define void @calls(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  call void @work()
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @unique, loop %loop: its checks stay: the loop cannot be copied
define void @unique(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  call void @once()
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @convergent, loop %loop: its checks stay: it has a convergent call
define void @convergent(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  call void @barrier()
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @small, loop %loop: its checks stay: the function is optimized for size
define void @small(ptr noundef %a, i64 noundef %len, i64 noundef %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @uncounted, loop %loop: its checks stay: how often it runs is not known
define void @uncounted(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %flag = load i8, ptr %a
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i8 %flag, 0
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @reloaded, loop %loop: the loop may change a length
define void @reloaded(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %now = load i64, ptr %a
  %ok = icmp ult i64 %i, %now
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  store volatile i64 0, ptr %a
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; CHECK: @spared, loop %loop: only some values of the counter reach the check
define void @spared(ptr noundef %a, i64 noundef %len, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %is.early = icmp ult i64 %i, 3
  br i1 %is.early, label %latch, label %later
later:
  %before = add i64 %i, -1
  %ok = icmp ult i64 %before, %len
  br i1 %ok, label %latch, label %fail
latch:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
fail:
  call void @fail(i64 %i)
  unreachable
done:
  ret void
}

; SMALL: @squares, loop %loop: its checks stay: it has {{[0-9]+}} instructions, which is more than irce<threshold=2>
