; RUN: gyre-opt -S -passes=instsimplify %s | FileCheck %s

target datalayout = "p3(scratch):16:16"

; CHECK: define ptr addrspace(3) @f(ptr addrspace(3) %p)
define ptr addrspace(3) @f(ptr addrspace("scratch") %p) {
  ret ptr addrspace(3) %p
}
