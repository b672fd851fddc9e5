define void @default_mode(double %x) {
  %r1 = fadd double %x, -0.0
  call void (...) @becomes(double %r1, double %x)
  %r2 = fadd double %x, 0.0
  call void (...) @stays(double %r2)
  %r3 = fadd nsz double %x, 0.0
  call void (...) @becomes(double %r3, double %x)
  %r4 = fmul double 1.0, %x
  call void (...) @becomes(double %r4, double %x)
  %r5 = fmul double %x, 0.0
  call void (...) @stays(double %r5)
  %r6 = fsub double %x, %x
  call void (...) @stays(double %r6)
  %r7 = fsub nnan double %x, %x
  call void (...) @becomes(double %r7, double 0.0)
  %r8 = fdiv double 0.0, 0.0
  call void (...) @stays(double %r8)
  %r9 = fdiv nnan double 0.0, 0.0
  call void (...) @becomes(double %r9, double poison)
  %r10 = fdiv ninf double 1.0, 0.0
  call void (...) @becomes(double %r10, double poison)
  %r11 = fneg double 0x7FF4000000000001
  call void (...) @becomes(double %r11, double 0xFFF4000000000001)
  %r12 = fcmp oeq double %x, %x
  call void (...) @stays(i1 %r12)
  %r13 = fcmp ueq double %x, %x
  call void (...) @becomes(i1 %r13, i1 true)
  %r14 = fcmp olt double %x, 0x7FF8000000000000
  call void (...) @becomes(i1 %r14, i1 false)
  %r15 = fcmp oeq double 0.0, -0.0
  call void (...) @becomes(i1 %r15, i1 true)
  %r16 = fptosi double 0x7FF8000000000000 to i32
  call void (...) @becomes(i32 %r16, i32 poison)
  %r17 = fadd half 0xH3C00, 0xH3C00
  call void (...) @becomes(half %r17, half 0xH4000)
  %r18 = fpext double 1.0 to x86_fp80
  call void (...) @becomes(x86_fp80 %r18, x86_fp80 0xK3FFF8000000000000000)
  %r19 = fpext double 1.0 to fp128
  call void (...) @becomes(fp128 %r19, fp128 0xL00000000000000003FFF000000000000)
  %r20 = call double @llvm.fmuladd.f64(double 2.0, double 3.0, double 1.0)
  call void (...) @becomes(double %r20, double 7.0)
  %r21 = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)
  call void (...) @stays(double %r21)
  ret void
}

define void @flushing(double %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r22 = fadd double 1.0, 2.0
  call void (...) @becomes(double %r22, double 3.0)
  %r23 = fmul double 0x0010000000000000, 0.5
  call void (...) @stays(double %r23)
  %r24 = fcmp oeq double 0x0000000000000001, 0.0
  call void (...) @stays(i1 %r24)
  %r25 = fmul double %x, 1.0
  call void (...) @stays(double %r25)
  ret void
}

define void @strict() strictfp {
  %r26 = fdiv double 1.0, 3.0
  call void (...) @stays(double %r26)
  %r27 = fneg double 1.0
  call void (...) @becomes(double %r27, double -1.0)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
