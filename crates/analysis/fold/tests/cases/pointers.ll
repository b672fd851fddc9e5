@a = global [4 x i32] zeroinitializer, align 16
@b = global i32 0
@shared = unnamed_addr constant i32 0
@optional = extern_weak global i32

define void @globals() {
  %r1 = icmp ne ptr null, @a
  call void (...) @becomes(i1 %r1, i1 true)
  %r2 = icmp eq ptr @optional, null
  call void (...) @stays(i1 %r2)
  %r3 = icmp sgt ptr @a, null
  call void (...) @stays(i1 %r3)
  %r4 = icmp eq ptr @a, @b
  call void (...) @becomes(i1 %r4, i1 false)
  %r5 = icmp eq ptr @shared, @b
  call void (...) @stays(i1 %r5)
  %r6 = icmp eq ptr getelementptr inbounds (i8, ptr @a, i64 16), @b
  call void (...) @stays(i1 %r6)
  %r7 = getelementptr inbounds i32, ptr getelementptr inbounds (i8, ptr @a, i64 4), i64 2
  call void (...) @becomes(ptr %r7, ptr getelementptr inbounds (i8, ptr @a, i64 12))
  %r8 = ptrtoint ptr getelementptr ({ i8, i32 }, ptr null, i64 1, i32 1) to i64
  call void (...) @becomes(i64 %r8, i64 12)
  %address = ptrtoint ptr @a to i64
  %r9 = and i64 %address, 15
  call void (...) @becomes(i64 %r9, i64 0)
  %r10 = and i64 %address, 31
  call void (...) @stays(i64 %r10)
  ret void
}

define void @offsets(ptr nonnull %p, ptr %q, i64 %n, ptr align 8 %aligned) {
  %slot = alloca i32
  %inside = getelementptr inbounds i32, ptr %p, i64 2
  %anywhere = getelementptr i32, ptr %p, i64 2
  %r11 = icmp eq ptr %slot, null
  call void (...) @becomes(i1 %r11, i1 false)
  %r12 = icmp eq ptr %inside, null
  call void (...) @becomes(i1 %r12, i1 false)
  %r13 = icmp eq ptr %anywhere, null
  call void (...) @stays(i1 %r13)
  %r14 = icmp ugt ptr %inside, %p
  call void (...) @becomes(i1 %r14, i1 true)
  %r15 = icmp ugt ptr %anywhere, %p
  call void (...) @stays(i1 %r15)
  %r16 = icmp sgt ptr %inside, %p
  call void (...) @stays(i1 %r16)
  %r17 = icmp eq ptr %anywhere, %p
  call void (...) @becomes(i1 %r17, i1 false)
  %high = ptrtoint ptr %anywhere to i64
  %low = ptrtoint ptr %p to i64
  %r18 = sub i64 %high, %low
  call void (...) @becomes(i64 %r18, i64 8)
  %element = getelementptr i32, ptr %aligned, i64 %n
  %bits = ptrtoint ptr %element to i64
  %r19 = and i64 %bits, 3
  call void (...) @becomes(i64 %r19, i64 0)
  %r20 = and i64 %bits, 7
  call void (...) @stays(i64 %r20)
  %r21 = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  call void (...) @stays(<2 x ptr> %r21)
  ret void
}

define void @optional_reference(i1 %some, ptr nonnull %p, ptr %q) {
  %option = select i1 %some, ptr %p, ptr null
  %is.some = icmp ne ptr %option, null
  call void (...) @becomes(i1 %is.some, i1 %some)
  %nullable = select i1 %some, ptr %q, ptr null
  %is.set = icmp ne ptr %nullable, null
  call void (...) @stays(i1 %is.set)
  %tag = and i64 ptrtoint (ptr inttoptr (i64 5 to ptr) to i64), 1
  call void (...) @becomes(i64 %tag, i64 1)
  ret void
}

define void @provenance(ptr %p, ptr %q, i64 %n) {
  %address = ptrtoint ptr %p to i64
  %r22 = inttoptr i64 %address to ptr
  call void (...) @stays(ptr %r22)
  %made = inttoptr i64 %n to ptr
  %r23 = ptrtoint ptr %made to i64
  call void (...) @becomes(i64 %r23, i64 %n)
  %equal = icmp eq ptr %p, %q
  %r24 = select i1 %equal, ptr %p, ptr %q
  call void (...) @stays(ptr %r24)
  ret void
}

define void @valid_null(ptr dereferenceable(4) %p) null_pointer_is_valid {
  %slot = alloca i32
  %r25 = icmp eq ptr %slot, null
  call void (...) @stays(i1 %r25)
  %r26 = icmp eq ptr %p, null
  call void (...) @stays(i1 %r26)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
