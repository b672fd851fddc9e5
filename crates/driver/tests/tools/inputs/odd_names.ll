define void @"</script><img src=x onerror='document.title=1'>"(ptr %p, i32 %n) !dbg !3 {
entry:
  br label %"<b>&amp;</b><!--"
"<b>&amp;</b><!--":
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done, !dbg !5
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %"<b>&amp;</b><!--"
done:
  ret void
}

define void @"it's: [a, {b}] #c"(ptr %p, i32 %n) {
entry:
  br label %"\22\5CN\5C"
"\22\5CN\5C":
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %"\22\5CN\5C"
done:
  ret void
}

define void @"two\0A--- !Passed\0A\1B[31m\FF"(ptr %p, i32 %n) {
entry:
  br label %"- x"
"- x":
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %"- x"
done:
  ret void
}

define void @"null"(ptr %p, i32 %n) {
entry:
  br label %"y"
"y":
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %"y"
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a, b}: <i>\C3\A9.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 3, column: 5, scope: !3)
