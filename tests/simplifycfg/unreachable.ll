; Dead ends, and invokes that need no landing pad.
; BLESS: cargo xtask lit --bless
; RUN: gyre-opt -verify-each --validate -passes='simplifycfg' %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"

declare void @work(i32)
declare void @quiet() nounwind
declare void @stop() noreturn
declare i32 @personality(...)

define i32 @dead_ends(i32 %x, i1 %c) {
; CHECK-LABEL: define i32 @dead_ends(i32 %x, i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = icmp ule i32 %x, 9
; CHECK-NEXT:    call void @llvm.assume(i1 %0)
; CHECK-NEXT:    br i1 %c, label %fail, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  fail:
; CHECK-NEXT:    call void @stop()
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
entry:
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %impossible, label %next
impossible:
  call void @llvm.assume(i1 false)
  br label %next
next:
  br i1 %c, label %fail, label %done
fail:
  call void @stop()
  call void @work(i32 1)
  br label %done
done:
  ret i32 %x
}

; Only the last invoke has a pad that matters: its clause stops the search for a handler.
define void @invokes() personality ptr @personality {
; CHECK-LABEL: define void @invokes() personality ptr @personality {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @quiet()
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    invoke void @work(i32 2)
; CHECK-NEXT:            to label %done unwind label %catches
; CHECK-EMPTY:
; CHECK-NEXT:  done:
; CHECK-NEXT:    ret void
; CHECK-EMPTY:
; CHECK-NEXT:  catches:
; CHECK-NEXT:    %b = landingpad { ptr, i32 }
; CHECK-NEXT:            catch ptr null
; CHECK-NEXT:    resume { ptr, i32 } %b
; CHECK-NEXT:  }
entry:
  invoke void @quiet() to label %second unwind label %catches
second:
  invoke void @work(i32 1) to label %third unwind label %resumes
third:
  invoke void @work(i32 2) to label %done unwind label %catches
done:
  ret void
resumes:
  %a = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %a
catches:
  %b = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %b
}
