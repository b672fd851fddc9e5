; The target gives the defaults, flags override those, and pass parameters override flags.
; RUN: gyre-opt -passes=loop-unroll -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll -mtriple=aarch64-linux-gnu -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT,BOUND --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll -mtriple=x86_64-linux-gnu -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT,BOUND,LONG,EIGHT,SEARCH --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll -mtriple=x86_64-linux-gnu -unroll-runtime=false -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT,BOUND,LONG --implicit-check-not=remark
; RUN: gyre-opt -passes='loop-unroll<no-runtime;no-partial>' -unroll-runtime -unroll-allow-partial -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT --implicit-check-not=remark
; RUN: gyre-opt -passes='loop-unroll<upperbound;full-unroll-max=3>' -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=BOUND --implicit-check-not=remark
; RUN: gyre-opt -passes=loop-unroll -target-file=%S/Inputs/pairs.ron -pass-remarks=. -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=SHORT,TWO --implicit-check-not=remark
; RUN: not gyre-opt -passes=loop-unroll -target-file=%S/Inputs/misspelt.ron %s 2>&1 | FileCheck %s --check-prefix=FILE
; RUN: not gyre-opt -passes='loop-unroll<full-unroll-max=many>' %s 2>&1 | FileCheck %s --check-prefix=NUMBER

; SHORT: remark{{.*}}@short,{{.*}}unrolled all 4 iterations
; BOUND: remark{{.*}}@bounded,{{.*}}of which there are at most 3
; LONG: remark{{.*}}@long,{{.*}}by a factor of 10{{$}}
; EIGHT: remark{{.*}}@unknown,{{.*}}by a factor of 8, with an epilogue
; TWO: remark{{.*}}@unknown,{{.*}}by a factor of 2, with an epilogue
; SEARCH: remark{{.*}}@search,{{.*}}by a factor of 4, with an epilogue
; FILE: misspelt.ron:4:{{[0-9]+}}: {{.*}}runtine
; NUMBER: has no parameter `full-unroll-max=many` in Gyre; the nearest known one is `full-unroll-max=N`

declare void @use()

define void @short(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @bounded(ptr %p, i32 noundef %n) {
entry:
  %low = urem i32 %n, 3
  %few = add i32 %low, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %few
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @long(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @unknown(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @calling(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  call void @use()
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @search(ptr %p, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %probe ]
  %end = icmp eq i64 %i, %n
  br i1 %end, label %done, label %probe
probe:
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %hit = icmp eq i8 %byte, 0
  br i1 %hit, label %done, label %head
done:
  ret i64 %i
}
