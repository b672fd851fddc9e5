define void @phis(i1 %c, i32 %x, i32 noundef %defined) {
entry:
  %early = add i32 %x, 1
  br i1 %c, label %side, label %join
side:
  %late = add i32 %defined, 1
  br label %join
join:
  %alike = phi i32 [ %x, %entry ], [ %x, %side ], [ %alike, %join ]
  %above = phi i32 [ poison, %entry ], [ %early, %side ], [ %above, %join ]
  %beside = phi i32 [ poison, %entry ], [ %late, %side ], [ %beside, %join ]
  %maybe.poison = phi i32 [ undef, %entry ], [ %x, %side ], [ %x, %join ]
  %never.poison = phi i32 [ undef, %entry ], [ %defined, %side ], [ %defined, %join ]
  %counter = phi i32 [ 0, %entry ], [ 4, %side ], [ %next, %join ]
  %previous = phi i32 [ poison, %entry ], [ poison, %side ], [ %counter, %join ]
  call void (...) @becomes(i32 %alike, i32 %x)
  call void (...) @becomes(i32 %above, i32 %early)
  call void (...) @becomes(i32 %never.poison, i32 %defined)
  call void (...) @stays(i32 %beside, i32 %maybe.poison, i32 %counter, i32 %previous)
  %next = add i32 %counter, 2
  %r1 = and i32 %counter, 1
  call void (...) @becomes(i32 %r1, i32 0)
  %r2 = freeze i32 %counter
  call void (...) @becomes(i32 %r2, i32 %counter)
  %r3 = icmp slt i32 %counter, 0
  call void (...) @stays(i1 %r3)
  br label %join
}

define void @guards(i32 %n, i1 %c) {
entry:
  %positive = icmp sgt i32 %n, 0
  %both = select i1 %positive, i1 %c, i1 false
  br i1 %both, label %yes, label %no
yes:
  %r4 = icmp ne i32 %n, 0
  call void (...) @becomes(i1 %r4, i1 true)
  %r5 = icmp sgt i32 %n, 1
  call void (...) @stays(i1 %r5)
  ret void
no:
  %r6 = icmp sgt i32 %n, 0
  call void (...) @stays(i1 %r6)
  ret void
}

define void @unreachable_cycles() {
  ret void
dead:
  %itself = or i32 %itself, 0
  call void (...) @becomes(i32 %itself, i32 poison)
  %ping = mul i32 %pong, %pong
  %pong = mul i32 %ping, %ping
  %r7 = icmp eq i32 %ping, 0
  call void (...) @stays(i1 %r7)
  br label %dead
}

define void @front_end_idioms(i1 %c, ptr %p, i8 range(i8 0, 3) %tag, i32 %x, i32 %y) {
  %wide = zext i1 %c to i32
  %r8 = icmp ne i32 %wide, 0
  call void (...) @becomes(i1 %r8, i1 %c)
  %r9 = trunc nuw i32 %wide to i1
  call void (...) @becomes(i1 %r9, i1 %c)
  %r10 = icmp eq i8 %tag, 3
  call void (...) @becomes(i1 %r10, i1 false)
  %loaded = load i8, ptr %p, !range !{i8 -2, i8 1, i8 5, i8 7}
  %r11 = icmp sgt i8 %loaded, 6
  call void (...) @becomes(i1 %r11, i1 false)
  %r12 = icmp sgt i8 %loaded, 5
  call void (...) @stays(i1 %r12)
  %least = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %r13 = call i32 @llvm.umax.i32(i32 %least, i32 %x)
  call void (...) @becomes(i32 %r13, i32 %x)
  %r14 = call i1 @llvm.expect.i1(i1 true, i1 false)
  call void (...) @stays(i1 %r14)
  %r15 = sdiv i32 %x, 0
  call void (...) @stays(i32 %r15)
  ret void
}

declare void @becomes(...)
declare void @stays(...)
