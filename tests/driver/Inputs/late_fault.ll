define void @fine() {
  ret void
}

define i32 @broken(i32 %x) {
  %a = add i32 %b, 1
  %b = add i32 %x, 1
  ret i32 %a
}
