target datalayout = "E-p:32:32"

@table = constant [2 x i16] [i16 258, i16 772]

define void @bytes() {
  %r1 = load i32, ptr @table
  call void (...) @becomes(i32 %r1, i32 16909060)
  %r2 = load i8, ptr getelementptr (i8, ptr @table, i64 4294967297)
  call void (...) @becomes(i8 %r2, i8 2)
  %r3 = bitcast <2 x i8> <i8 1, i8 2> to i16
  call void (...) @becomes(i16 %r3, i16 258)
  %r4 = bitcast i16 258 to <2 x i8>
  call void (...) @becomes(<2 x i8> %r4, <2 x i8> <i8 1, i8 2>)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
