; A caller has the vector features of its processor, whether or not it lists them.
; RUN: gyre-opt -passes='cgscc(inline)' -pass-remarks=inline -pass-remarks-missed=inline -disable-output %s 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @take(<8 x float>)

define void @sse2() "target-cpu"="x86-64" "target-features"="+sse,+sse2" { ret void }
define void @avx2() "target-cpu"="x86-64" "target-features"="+avx2,+avx,+sse4.2,+crc32,+ssse3" { ret void }
define void @avx512() "target-cpu"="x86-64" "target-features"="+avx512f" { ret void }
define void @passes_vector() "target-cpu"="x86-64" "target-features"="+sse,+sse2" {
  call void @take(<8 x float> zeroinitializer)
  ret void
}

; CHECK: @baseline: @sse2 is inlined
; CHECK-NEXT: @baseline: @avx2 is not inlined: it needs target features
; CHECK-NEXT: @baseline: @passes_vector is inlined
define void @baseline() "target-cpu"="x86-64" {
  call void @sse2()
  call void @avx2()
  call void @passes_vector()
  ret void
}

; AVX would pass the vector in one register instead of two.
; CHECK-NEXT: @newer: @avx2 is inlined
; CHECK-NEXT: @newer: @avx512 is not inlined: it needs target features
; CHECK-NEXT: @newer: @passes_vector is not inlined: it needs target features
define void @newer() "target-cpu"="x86-64-v3" {
  call void @avx2()
  call void @avx512()
  call void @passes_vector()
  ret void
}

; CHECK-NEXT: @adds_avx: @sse2 is inlined
; CHECK-NEXT: @adds_avx: @passes_vector is not inlined: it needs target features
define void @adds_avx() "target-cpu"="x86-64" "target-features"="+avx" {
  call void @sse2()
  call void @passes_vector()
  ret void
}

; CHECK-NEXT: @removes_sse: @sse2 is not inlined: it needs target features
define void @removes_sse() "target-cpu"="x86-64" "target-features"="-sse" {
  call void @sse2()
  ret void
}

; CHECK-NEXT: @soft: @sse2 is not inlined: it needs target features
define void @soft() "target-cpu"="x86-64" "target-features"="+soft-float" {
  call void @sse2()
  ret void
}

; The last mention counts. These are what rustc makes of `-C target-feature=+avx2,-avx`.
define void @restores_avx() "target-cpu"="x86-64" "target-features"="+avx,+avx2,-avx,-avx2,+avx,+avx2" { ret void }

; CHECK-NEXT: @overrides_avx: @restores_avx is not inlined: it needs target features
define void @overrides_avx() "target-cpu"="x86-64" "target-features"="+avx,+avx2,-avx,-avx2" {
  call void @restores_avx()
  ret void
}
