; Two callees may each suit a caller, and not each other. The first to be accepted decides.
; RUN: gyre-opt -S -verify-each -passes=inline %s | FileCheck %s

declare void @work()
declare i32 @first_personality(...)
declare i32 @second_personality(...)

define void @first_handler() personality ptr @first_personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @work()
  resume { ptr, i32 } %exception
}

define void @second_handler() personality ptr @second_personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @work()
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: define void @personalities()
; CHECK-SAME: personality ptr @first_personality
; CHECK-NOT: @first_handler
; CHECK: call void @second_handler()
define void @personalities() {
  call void @first_handler()
  call void @second_handler()
  ret void
}

define void @first_collected(i1 %c) gc "shadow-stack" {
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  ret void
}

define void @second_collected(i1 %c) gc "erlang" {
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @collectors(
; CHECK-SAME: gc "shadow-stack"
; CHECK-NOT: @first_collected
; CHECK: call void @second_collected(
define void @collectors(i1 %c, i1 %d) {
  call void @first_collected(i1 %c)
  call void @second_collected(i1 %d)
  ret void
}
