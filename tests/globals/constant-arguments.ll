; Constants cross calls as ranges of one value.
; RUN: gyre-opt -S -verify-each -passes='ipsccp,cgscc(sccp,function-attrs)' %s | FileCheck %s

@table = global ptr @in_table

; CHECK: define internal range(i32 16, 17) i32 @leaf(i32 range(i32 8, 9) %n, i32 %varies)
; CHECK: ret i32 16
define internal i32 @leaf(i32 %n, i32 %varies) {
  %twice = add i32 %n, %n
  store volatile i32 %varies, ptr @table
  ret i32 %twice
}

; CHECK: define internal {{.*}}@passes_on(i32 range(i32 8, 9) %n)
define internal i32 @passes_on(i32 %n) {
  %result = call i32 @leaf(i32 %n, i32 1)
  ret i32 %result
}

; CHECK: define internal i32 @in_table(i32 %n)
define internal i32 @in_table(i32 %n) {
  ret i32 %n
}

; CHECK: define internal i32 @other_type(i32 %n)
define internal i32 @other_type(i32 %n) {
  ret i32 %n
}

; CHECK: define i32 @external(i32 %n)
define i32 @external(i32 %n) {
  ret i32 %n
}

; CHECK-LABEL: @caller()
; CHECK: ret i32 32
define i32 @caller() {
  %a = call i32 @leaf(i32 8, i32 2)
  %b = call i32 @passes_on(i32 8)
  call i32 @in_table(i32 1)
  call i32 @other_type(i32 1)
  call i32 @other_type(i64 1)
  call i32 @external(i32 1)
  %sum = add i32 %a, %b
  ret i32 %sum
}
