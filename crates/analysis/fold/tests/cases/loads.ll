@table = constant [4 x i16] [i16 258, i16 772, i16 -1, i16 7]
@text = constant [4 x i8] c"abc\00"
@mixed = constant { i8, ptr, [2 x float], i1 } { i8 1, ptr @table, [2 x float] [float 1.0, float 2.0], i1 true }
@zeros = constant [1000000000 x i64] zeroinitializer
@variable = global i32 1
@replaceable = weak constant i32 1
@outside = externally_initialized constant i32 1

define void @by_type_and_by_byte() {
  %r1 = load i16, ptr getelementptr (i16, ptr @table, i64 1)
  call void (...) @becomes(i16 %r1, i16 772)
  %r2 = load i32, ptr @table
  call void (...) @becomes(i32 %r2, i32 50594050)
  %r3 = load i16, ptr getelementptr (i8, ptr @table, i64 1)
  call void (...) @becomes(i16 %r3, i16 1025)
  %r4 = load <2 x i8>, ptr @text
  call void (...) @becomes(<2 x i8> %r4, <2 x i8> <i8 97, i8 98>)
  %r5 = load ptr, ptr getelementptr (i8, ptr @mixed, i64 8)
  call void (...) @becomes(ptr %r5, ptr @table)
  %r6 = load i32, ptr getelementptr (i8, ptr @mixed, i64 20)
  call void (...) @becomes(i32 %r6, i32 1073741824)
  %r7 = load i32, ptr @mixed
  call void (...) @becomes(i32 %r7, i32 1)
  %r8 = load ptr, ptr getelementptr (i8, ptr @zeros, i64 4001)
  call void (...) @becomes(ptr %r8, ptr null)
  ret void
}

define void @unknown_contents() {
  %r9 = load i64, ptr getelementptr (i8, ptr @mixed, i64 8)
  call void (...) @stays(i64 %r9)
  %r10 = load i8, ptr getelementptr (i8, ptr @mixed, i64 24)
  call void (...) @stays(i8 %r10)
  %r11 = load i32, ptr getelementptr (i8, ptr @text, i64 1)
  call void (...) @stays(i32 %r11)
  %r12 = load i8, ptr getelementptr (i8, ptr @text, i64 -1)
  call void (...) @stays(i8 %r12)
  %r13 = load volatile i16, ptr @table
  call void (...) @stays(i16 %r13)
  %r14 = load i32, ptr @variable
  call void (...) @stays(i32 %r14)
  %r15 = load i32, ptr @replaceable
  call void (...) @stays(i32 %r15)
  %r16 = load i32, ptr @outside
  call void (...) @stays(i32 %r16)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
