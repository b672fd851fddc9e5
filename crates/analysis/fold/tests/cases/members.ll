define void @aggregates({ i32, i8 } %s, { i32, i8 } noundef %defined, i32 %x, i8 %y) {
  %first = insertvalue { i32, i8 } %s, i32 %x, 0
  %both = insertvalue { i32, i8 } %first, i8 %y, 1
  %r1 = extractvalue { i32, i8 } %both, 0
  call void (...) @becomes(i32 %r1, i32 %x)
  %r2 = extractvalue { i32, i8 } %first, 1
  call void (...) @stays(i8 %r2)
  %field = extractvalue { i32, i8 } %s, 0
  %r3 = insertvalue { i32, i8 } poison, i32 %field, 0
  call void (...) @becomes({ i32, i8 } %r3, { i32, i8 } %s)
  %r4 = insertvalue { i32, i8 } undef, i32 %field, 0
  call void (...) @stays({ i32, i8 } %r4)
  %r5 = insertvalue { i32, i8 } %s, i32 undef, 0
  call void (...) @stays({ i32, i8 } %r5)
  %r6 = insertvalue { i32, i8 } %defined, i32 undef, 0
  call void (...) @becomes({ i32, i8 } %r6, { i32, i8 } %defined)
  %r7 = insertvalue { i32, i8 } zeroinitializer, i32 5, 0
  call void (...) @becomes({ i32, i8 } %r7, { i32, i8 } { i32 5, i8 0 })
  %outer = insertvalue { { i32, i8 } } zeroinitializer, { i32, i8 } %s, 0
  %r8 = extractvalue { { i32, i8 } } %outer, 0, 0
  call void (...) @stays(i32 %r8)
  ret void
}

define void @vectors(<2 x i8> %v, i8 %x, i32 %i, <vscale x 2 x i8> %long) {
  %r9 = add nuw <2 x i8> <i8 1, i8 255>, splat (i8 1)
  call void (...) @becomes(<2 x i8> %r9, <2 x i8> <i8 2, i8 poison>)
  %r10 = udiv <2 x i8> <i8 4, i8 4>, <i8 2, i8 0>
  call void (...) @stays(<2 x i8> %r10)
  %r11 = select <2 x i1> <i1 true, i1 false>, <2 x i8> splat (i8 1), <2 x i8> splat (i8 2)
  call void (...) @becomes(<2 x i8> %r11, <2 x i8> <i8 1, i8 2>)
  %r12 = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 3, i32 poison>
  call void (...) @becomes(<2 x i8> %r12, <2 x i8> <i8 4, i8 poison>)
  %r13 = freeze <2 x i8> <i8 1, i8 poison>
  call void (...) @becomes(<2 x i8> %r13, <2 x i8> <i8 1, i8 0>)
  %r14 = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> <i8 3, i8 4>)
  call void (...) @becomes(i8 %r14, i8 7)
  %r15 = extractelement <2 x i8> <i8 1, i8 2>, i32 2
  call void (...) @becomes(i8 %r15, i8 poison)
  %r16 = and <2 x i8> %v, splat (i8 -1)
  call void (...) @becomes(<2 x i8> %r16, <2 x i8> %v)
  %r17 = and <2 x i8> %v, <i8 -1, i8 1>
  call void (...) @stays(<2 x i8> %r17)
  %r18 = icmp uge <2 x i8> %v, zeroinitializer
  call void (...) @becomes(<2 x i1> %r18, <2 x i1> splat (i1 true))
  %r19 = sub <vscale x 2 x i8> %long, %long
  call void (...) @becomes(<vscale x 2 x i8> %r19, <vscale x 2 x i8> zeroinitializer)
  %set = insertelement <2 x i8> %v, i8 %x, i32 0
  %r20 = extractelement <2 x i8> %set, i64 0
  call void (...) @becomes(i8 %r20, i8 %x)
  %hidden = insertelement <2 x i8> %set, i8 1, i32 %i
  %r21 = extractelement <2 x i8> %hidden, i32 0
  call void (...) @stays(i8 %r21)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
