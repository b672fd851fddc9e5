# Writes two loops that share a header, around a nest that is `inner` loops deep.
BEGIN {
  print "define void @nest(i1 %c, i1 %d) {\nentry:\n  br label %shared"
  print "shared:\n  %i = phi i32 [ 0, %entry ], [ %i, %latch0 ], [ %next, %step ]\n  br label %header1"
  for (n = 1; n <= inner; n++) {
    print "header" n ":\n  br label %" (n < inner ? "header" (n + 1) : "latch" n)
    print "latch" n ":\n  br i1 %c, label %header" n ", label %latch" (n - 1)
  }
  print "latch0:\n  br i1 %d, label %shared, label %step"
  print "step:\n  %next = add i32 %i, 1\n  br label %shared\n}"
}
