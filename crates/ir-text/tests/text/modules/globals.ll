source_filename = "globals; not /* a comment */.c"
target datalayout = "e-m:e-p1:32:32-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop"

%0 = type { i8, %later }
%later = type <{ i1, [2 x <2 x half>] }>
%"odd } name" = type {}
%hidden = type opaque
%word = type i16

$shared = comdat any
$"own\22" = comdat nodeduplicate

@0 = private unnamed_addr constant [4 x i8] c"a;\22\00", align 1
@7 = internal thread_local(initialexec) global %word -2, section "s", partition "p", code_model "large"
@"own\22" = weak_odr dso_local hidden global %"odd } name" {}, comdat, no_sanitize_address, !note !0
@far = extern_weak local_unnamed_addr addrspace(1) externally_initialized global %hidden #1
@nested = global %0 { i8 u0xFF, %later <{ i1 true, [2 x <2 x half>] [<2 x half> <half 1.0, half 0xH7C01>, <2 x half> undef] }> }, comdat($shared)
@table = constant [3 x ptr] [ptr @ahead, ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @table, i64 8), ptr addrspacecast (ptr addrspace(1) @far to ptr)]
@gap = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @0 to i64), i64 ptrtoaddr (ptr @7 to i64)) to i32)
@signed = global ptr ptrauth (ptr @gap, i32 1, i64 9, ptr @signed)
@kin = global { ptr, ptr } { ptr dso_local_equivalent @ahead, ptr no_cfi @ahead }
@lanes = global <4 x i32> splat (i32 3)
@same = alias i8, getelementptr (i8, ptr @gap, i64 1)
@picked = ifunc void (), ptr @ahead

declare !note !0 extern_weak cc 10 noundef range(i8 -1, 4) i8 @varied(ptr byval(%0) align 4, ptr captures(address) initializes((0, 4), (8, 12)), float nofpclass(nan inf), ...) #0 "k"="v"
declare void @exotic(target("spirv.Image", void, 0, 1), <vscale x 2 x i1>) addrspace(1) vscale_range(1, 4) uwtable(sync)

define linkonce_odr protected fastcc nonnull ptr @ahead(i64 signext %size) unnamed_addr #0 section "t" comdat($shared) align 16 gc "g" prefix { i8 } { i8 1 } prologue i8 2 personality ptr @varied !note !1 {
  ret ptr @0
}

attributes #0 = { nounwind alignstack=8 memory(read, argmem: readwrite) "probe" }
attributes #1 = { "bss-section"="b" }

!named\20one = !{!0, !1, !DIExpression()}
!0 = !{}
!1 = distinct !{!1, null, !"s\22}", i64 -1, ptr @gap, !{!0, { i8 } { i8 1 }}}
!20 = !GenericDINode(tag: 3, header: "h", operands: { !0, null })
!21 = !DITemplateValueParameter(name: "n", value: i32 7)
!22 = !DISubrange(count: -1, lowerBound: !DIExpression(DW_OP_constu, 1))
