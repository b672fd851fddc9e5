// Loops as people unroll them by hand. `../shapes.ll` is this file without its metadata, compiled by
//   clang-22 -O2 -fno-builtin -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -S -emit-llvm

void axpy(int n, double a, double *x, double *y) {
    for (int i = 0; i < n; i += 4) {
        y[i] += a * x[i];
        y[i + 1] += a * x[i + 1];
        y[i + 2] += a * x[i + 2];
        y[i + 3] += a * x[i + 3];
    }
}

double dot(int first, int n, double *x, double *y) {
    double s = 0;
    for (int i = first; i < n; i += 5)
        s = s + x[i] * y[i] + x[i + 1] * y[i + 1] + x[i + 2] * y[i + 2] + x[i + 3] * y[i + 3] + x[i + 4] * y[i + 4];
    return s;
}

int dot_of_ints(int n, int *x, int *y) {
    int s = 0;
    for (int i = 0; i < n; i += 5)
        s += x[i] * y[i] + x[i + 1] * y[i + 1] + x[i + 2] * y[i + 2] + x[i + 3] * y[i + 3] + x[i + 4] * y[i + 4];
    return s;
}

void scale(int first, int n, float a, float *x) {
    for (int i = first; i < n; i += 5) {
        x[i] = a * x[i];
        x[i + 1] = a * x[i + 1];
        x[i + 2] = a * x[i + 2];
        x[i + 3] = a * x[i + 3];
        x[i + 4] = a * x[i + 4];
    }
}

void gather(int n, float k, float *a, float *b, int *ip) {
    for (int i = 0; i < n; i += 5) {
        a[i] += k * b[ip[i]];
        a[i + 1] += k * b[ip[i + 1]];
        a[i + 2] += k * b[ip[i + 2]];
        a[i + 3] += k * b[ip[i + 3]];
        a[i + 4] += k * b[ip[i + 4]];
    }
}

#define SUM(k) a += p[k]; b += a;
#define SUM4(k) SUM(k) SUM(k + 1) SUM(k + 2) SUM(k + 3)
unsigned long running_sums(unsigned long a, unsigned long b, const unsigned char *p, unsigned long length) {
    for (; length >= 16; length -= 16, p += 16) {
        SUM4(0) SUM4(4) SUM4(8) SUM4(12)
    }
    return a ^ b << 16;
}

#define STEP c = table[(c ^ *p++) & 255] ^ c >> 8;
unsigned checksum(unsigned c, const unsigned *table, const unsigned char *p, unsigned length) {
    for (; length >= 8; length -= 8) {
        STEP STEP STEP STEP STEP STEP STEP STEP
    }
    return c;
}

void copy(char *to, const char *from, int length) {
    while (length > 2) {
        *to++ = *from++;
        *to++ = *from++;
        *to++ = *from++;
        length -= 3;
    }
}

void fill_down(int *p, int value, long groups) {
    while (groups--) {
        *--p = value;
        *--p = value;
        *--p = value;
        *--p = value;
    }
}

void fill_to(short *p, short *end, short value) {
    while (p < end) {
        *p++ = value;
        *p++ = value;
    }
}
