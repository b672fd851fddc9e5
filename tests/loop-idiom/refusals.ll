; RUN: gyre-opt -S -passes='loop(loop-idiom)' -pass-remarks-missed=loop-idiom %s -o %t 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR --implicit-check-not=@llvm.mem --input-file %t
; IR: define void @uncounted
target triple = "x86_64-pc-linux-gnu"

declare void @may_stop() memory(none)

; CHECK: @uncounted{{.*}}its trip count is not known
define void @uncounted(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %flag = getelementptr i1, ptr %b, i64 %i
  %more = load i1, ptr %flag
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @stops{{.*}}may unwind or not return
define void @stops(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  call void @may_stop()
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @touched{{.*}}may touch the same memory
define void @touched(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  store i32 1, ptr %b
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @may_overlap{{.*}}what an earlier iteration wrote
define void @may_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  %from = getelementptr i32, ptr %b, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @smears{{.*}}what an earlier iteration wrote
define void @smears(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  %before = add i64 %i, -1
  %from = getelementptr i32, ptr %a, i64 %before
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @memset{{.*}}C library
define void @memset(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @freestanding{{.*}}forbids builtins
define void @freestanding(ptr %a, ptr %b, i64 %n) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
