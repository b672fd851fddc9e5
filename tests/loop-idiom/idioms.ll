; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -S -passes='loop(loop-idiom,indvars,loop-deletion)' %s | FileCheck %s
; Loops that fill, copy or count bits.
target triple = "x86_64-pc-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @unknown(ptr)

define void @fill(ptr %a, ptr %b, i64 %n) {
; CHECK-LABEL: define void @fill(ptr %a, ptr %b, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i64 %n
; CHECK-NEXT:    %1 = shl i64 %0, 2
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 4 %a, i8 -1, i64 %1, i1 false)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 -1, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @fill_in_halves(ptr %a, ptr %b, i64 %n) {
; CHECK-LABEL: define void @fill_in_halves(ptr %a, ptr %b, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i64 %n
; CHECK-NEXT:    %1 = shl i64 %0, 2
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 2 %a, i8 0, i64 %1, i1 false)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  store i16 0, ptr %to
  %high = getelementptr i8, ptr %to, i64 2
  store i16 0, ptr %high
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @copy(ptr noalias %a, ptr %b, i64 %n) {
; CHECK-LABEL: define void @copy(ptr noalias %a, ptr %b, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i64 %n
; CHECK-NEXT:    %1 = shl i64 %0, 2
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %1, i1 false)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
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

define void @small_copies(ptr noalias %a, ptr %b, i64 %n) {
; CHECK-LABEL: define void @small_copies(ptr noalias %a, ptr %b, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i64 %n
; CHECK-NEXT:    %1 = shl i64 %0, 2
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 1 %a, ptr align 1 %b, i64 %1, i1 false)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  %from = getelementptr i32, ptr %b, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @shift_down(ptr %a, ptr %b, i64 %n) {
; CHECK-LABEL: define void @shift_down(ptr %a, ptr %b, i64 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i64 %n
; CHECK-NEXT:    %1 = shl i64 %0, 2
; CHECK-NEXT:    %2 = getelementptr i8, ptr %a, i64 4
; CHECK-NEXT:    call void @llvm.memmove.p0.p0.i64(ptr align 4 %a, ptr align 4 %2, i64 %1, i1 false)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %i
  %from = getelementptr i32, ptr %a, i64 %next
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @ones(i32 %first) {
; CHECK-LABEL: define i32 @ones(i32 %first) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = freeze i32 %first
; CHECK-NEXT:    %1 = call i32 @llvm.ctpop.i32(i32 %0)
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    %final = call i32 @llvm.umax.i32(i32 %1, i32 1)
; CHECK-NEXT:    ret i32 %final
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %x = phi i32 [ %first, %entry ], [ %rest, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %x, -1
  %rest = and i32 %x, %less
  %next = add i32 %count, 1
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
