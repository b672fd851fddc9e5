target triple = "m68k-unknown-linux"

@table = constant [2 x i16] [i16 258, i16 772]

define void @only_what_needs_no_layout(ptr %p) {
  %r1 = load i32, ptr @table
  call void (...) @stays(i32 %r1)
  %r2 = getelementptr i16, ptr @table, i32 1
  call void (...) @stays(ptr %r2)
  %r3 = bitcast <2 x i8> <i8 1, i8 2> to i16
  call void (...) @stays(i16 %r3)
  %r4 = getelementptr i16, ptr %p, i32 0
  call void (...) @becomes(ptr %r4, ptr %p)
  %r5 = icmp eq ptr @table, null
  call void (...) @becomes(i1 %r5, i1 false)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
