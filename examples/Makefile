# Builds each C file through gyre-opt.
CC = clang-22
GYREFLAGS = -O2

blur: blur.o

%.raw.ll: %.c
	$(CC) $(CPPFLAGS) $(CFLAGS) -O2 -Xclang -disable-llvm-passes -S -emit-llvm $< -o $@

%.gyre.ll: %.raw.ll
	gyre-opt $(GYREFLAGS) $< -o $@

%.o: %.gyre.ll
	llc-22 -O2 -relocation-model=pic -filetype=obj $< -o $@

# Make's own rule would compile a C file directly.
%.o: %.c
