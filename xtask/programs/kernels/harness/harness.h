// What every C kernel shares: random data, and a main that repeats the kernel and prints a digest.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))

static uint64_t state = 1;

static uint32_t draw(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

// A size that no optimizer can see.
static int hidden(int size) {
  volatile int copy = size;
  return copy;
}

static void set_up(void);
static uint64_t step(int round);

#define MAIN(rounds)                                                    \
  int main(int argc, char **argv) {                                     \
    uint64_t digest = 0;                                                \
    int count = (rounds) * (argc > 1 ? atoi(argv[1]) : 1);              \
    set_up();                                                           \
    for (int round = 0; round < count; round++)                         \
      digest = digest * 31 + step(round);                               \
    printf("%llu\n", (unsigned long long)digest);                       \
  }
