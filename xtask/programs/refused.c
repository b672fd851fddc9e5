// Loops whose refusals name a flag, for `cargo xtask advice`.
#include <math.h>

void note(int);
int more(void);

float total(const float *values, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

void roots(double *values, int n) {
    for (int i = 0; i < n; i++)
        values[i] = sqrt(values[i]);
}

void replace_zeros(int *values, int n, int with) {
    for (int i = 0; i < n; i++)
        if (values[i] == 0)
            values[i] = with;
}

void rotate_seven(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int n) {
    for (int i = 0; i < n; i++) {
        int first = a[i];
        a[i] = b[i], b[i] = c[i], c[i] = d[i], d[i] = e[i], e[i] = f[i], f[i] = g[i], g[i] = first;
    }
}

void note_each(int n) {
    for (int i = 0; i < n; i++)
        note(i);
}

void note_some(void) {
    for (int i = 0; i < 120; i++)
        note(i);
}

// Run-time unrolling has other reasons to leave these, so its flag must not be promised.
void clear_while(int *out) {
    while (more())
        *out++ = 0;
}

void note_steps(unsigned n, unsigned step) {
    for (unsigned long i = 0; i < n; i += step | 1)
        note(i);
}

void note_few(unsigned n) {
    for (unsigned i = 0; i < n % 4; i++)
        note(i);
}

// -inline-threshold does not reach a cold call.
__attribute__((cold)) int complain(int code) {
    note(code), note(code + 1), note(code + 2), note(code + 3), note(code + 4);
    return more();
}

int checked(int code) {
    return code < 0 ? complain(code) : code;
}
