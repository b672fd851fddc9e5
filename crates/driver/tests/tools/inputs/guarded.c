// Searches one readable page between two protected ones. Each search is told of more elements than
// can be read, and must stop at its key, which is the last one that can.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEARCH __attribute__((noinline))

SEARCH const char *find_byte(const char *at, long count, char key) {
    for (const char *end = at + count; at != end; at++)
        if (*at == key)
            return at;
    return 0;
}

SEARCH const int *find_int(const int *at, long count, int key) {
    for (const int *end = at + count; at != end; at++)
        if (*at == key)
            break;
    return at;
}

SEARCH const char *find_backwards(const char *start, long count, char key) {
    const char *at = start + count;
    while (at != start)
        if (*--at == key)
            break;
    return at;
}

int main(void) {
    long size = sysconf(_SC_PAGESIZE);
    char *below = mmap(0, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *page = below + size, *above = page + size;
    mprotect(page, size, PROT_READ | PROT_WRITE);
    page[0] = 1;
    memset(above - 4, 2, 4);
    for (long n = 1; n < 300; n++) {
        const char *first_two = above - (n < 4 ? n : 4);
        if (find_byte(above - n, n + size, 2) != first_two
            || find_int((int *)above - n, n + 100, 0x02020202) != (int *)above - 1
            || find_backwards(below, size + n, 1) != page)
            return printf("a search of %ld elements is wrong\n", n);
    }
    puts("every search agrees");
}
