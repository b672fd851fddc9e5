; An indirect call without a location gets one, since it may become direct.
; RUN: gyre-opt -verify-each -passes=inline %s | FileCheck %s
; CHECK-LABEL: define {{.*}}@m(
; CHECK: call void @t(), !dbg

target triple = "x86_64-unknown-linux-gnu"

declare void @x()
define void @t() noinline !dbg !4 { call void @x()
ret void }
define void @f(ptr %a) !dbg !5 { call void %a()
ret void}
define void @m() !dbg !6 { call void @f(ptr @t), !dbg !DILocation(line:1,scope:!6)
ret void}
!llvm.dbg.cu=!{!0}
!llvm.module.flags=!{!2}
!0=distinct !DICompileUnit(language:DW_LANG_C,file:!1,emissionKind:FullDebug)
!1=!DIFile(filename:"a",directory:"")
!2=!{i32 2,!"Debug Info Version",i32 3}
!3=!DISubroutineType(types:!{})
!4=distinct !DISubprogram(name:"t",file:!1,type:!3,unit:!0,spFlags:DISPFlagDefinition)
!5=distinct !DISubprogram(name:"f",file:!1,type:!3,unit:!0,spFlags:DISPFlagDefinition)
!6=distinct !DISubprogram(name:"m",file:!1,type:!3,unit:!0,spFlags:DISPFlagDefinition)
