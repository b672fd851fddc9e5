%pair = type { i32, [2 x float] }

@slot = global i32 0

declare i32 @print(ptr, ...)
declare void @plain()
declare void @llvm.made.up(metadata, metadata, metadata)

define i32 @arithmetic(i32 %a, i32 %0, float %"x y", <2 x i64> %v) {
entry:
  %1 = add nuw nsw i32 %a, -2147483648
  %2 = udiv exact i32 %1, %0
  %3 = or disjoint i32 %2, 1
  %4 = trunc nuw i32 %3 to i1
  %5 = zext nneg i32 %3 to i256
  %6 = xor i256 %5, -57896044618658097711785492504343953926634992332820282019728792003956564819968
  %7 = icmp samesign ult <2 x i64> %v, <i64 1, i64 poison>
  %8 = fmul fast float %"x y", 0x3FB99999A0000000
  %9 = fneg nnan nsz float %8
  %10 = fpext contract float %9 to double
  %11 = fcmp ninf uno double %10, -1.250000e+100
  %12 = select arcp afn i1 %11, float %9, float 0x7FF4000000000000
  %13 = freeze i1 %4
  %14 = fadd x86_fp80 0xK3FFF8000000000000000, undef
  %15 = fsub fp128 0xL00000000000000013FFF000000000000, poison
  %16 = fdiv ppc_fp128 0xM3FF00000000000000000000000000000, undef
  %17 = frem bfloat 0xR3F80, 0xRFF80
  %18 = extractelement <2 x i64> %v, i8 1
  %19 = insertelement <2 x i64> zeroinitializer, i64 %18, i32 0
  %20 = shufflevector <2 x i64> %v, <2 x i64> splat (i64 7), <3 x i32> <i32 0, i32 3, i32 poison>
  %21 = insertvalue %pair { i32 1, [2 x float] [float 0.000000e+00, float -0.000000e+00] }, float %12, 1, 0
  %22 = extractvalue %pair %21, 0, !note !0
  ret i32 %22
}

define void @memory(ptr %p, <2 x i64> %offsets, ptr %list) {
  %1 = alloca %pair
  %2 = alloca inalloca i8, i64 4, align 16, addrspace(5)
  %3 = alloca swifterror ptr, align 8, !note !0
  %4 = getelementptr inbounds nuw %pair, ptr %1, i64 0, i32 1, i64 1
  %5 = getelementptr nusw i8, ptr %p, <2 x i64> %offsets
  %6 = getelementptr i8, <2 x ptr> %5, i64 1
  %7 = load volatile i32, ptr getelementptr (i8, ptr @slot, i64 0), !note !{!"inline", !0}, !other\20kind !0
  %8 = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic volatile i32 %8, ptr %p release, align 4294967296
  store [2 x i8] c"\0A}", ptr null
  store <{}> <{}>, ptr inttoptr (i64 8 to ptr)
  %9 = cmpxchg weak volatile ptr %p, i32 0, i32 %7 syncscope("singlethread") acq_rel monotonic, align 4
  %10 = atomicrmw volatile fmaximum ptr %p, float 1.000000e+00 seq_cst
  fence seq_cst
  %11 = va_arg ptr %list, double
  ret void
}

define i32 @calls(ptr %f, ...) {
  %1 = tail call coldcc noundef i32 (ptr, ...) @print(ptr nonnull align 2 @slot, i8 zeroext 1) #0
  %2 = notail call nnan float %f() nounwind [ "deopt"(i32 %1, ptr null), "empty"() ]
  call addrspace(1) void null()
  call void asm sideeffect inteldialect "a { b", "r"(i32 %1)
  call void @llvm.made.up(metadata i32 %1, metadata !"text", metadata !0)
  %3 = call i32 @llvm.umax(i32 %1, i32 2)
  %4 = musttail call i32 (ptr, ...) @calls(ptr %f, ...)
  ret i32 %4
}

define i8 @control(i1 %c, i8 %n, ptr %to) {
  br i1 %c, label %"1", label %loop

"1":
  switch i8 %n, label %loop [
    i8 0, label %1
    i8 -1, label %1
  ]

loop:
  %i = phi i8 [ %next, %loop ], [ 0, %0 ], [ 1, %"1" ]
  %j = phi i8 [ 2, %"1" ], [ %i, %loop ], [ 3, %0 ]
  %next = add i8 %i, %j
  indirectbr ptr blockaddress(@control, %1), [label %loop, label %1]

1:
  callbr void asm "", "!i"()
          to label %done [label %dead]

dead:
  unreachable

done:
  ret i8 0

orphan:
  %none = phi i8
  indirectbr ptr %to, []
}

define void @landing() personality ptr @print {
  invoke void @plain()
          to label %1 unwind label %2

1:
  ret void

2:
  %3 = landingpad { ptr, i32 }
          cleanup
          catch ptr @slot
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %3
}

define void @funclets() personality ptr @print {
  invoke void @plain()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr @slot, i32 0]
  catchret from %catch to label %done

cleanup:
  %pad = cleanuppad within none []
  call void @plain() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller

done:
  ret void
}

attributes #0 = { nobuiltin }

!0 = !{}
