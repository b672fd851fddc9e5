CC = gyre-cc
CFLAGS = -O2

blur: blur.o
