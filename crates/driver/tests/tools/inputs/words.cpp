#include <cstring>
#include <numeric>
#include <vector>

struct Grid { int width, height; float *cells; };
volatile int rounds;
void tick();
int scale(int);

static int hash(const int *keys, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 31 + keys[i];
  return sum;
}
int first(const int *a, int n) { return hash(a, n); }
int second(const int *b, int m) { return hash(b, m) + hash(b + m, m + 7); }

void repeat() {
  for (int round = rounds; round > 0; round--) tick();
}

void halve(Grid *grid) {
  for (int i = 0; i < grid->width; i++) grid->cells[i] /= 2;
}

void sums(float *out, const float *in, int rows, int columns) {
  for (int y = 0; y < rows; y++) {
    float most = 0;
    for (int x = 0; x < columns && in[x] != most; x++) most = in[x] + y;
    out[y] = most;
  }
}

float total(const std::vector<float> &values) {
  return std::accumulate(values.begin(), values.end(), 0.0f);
}

void append(std::vector<int> &out, int n) {
  for (int i = 0; i < n; i++) out.push_back(i);
}

void scale_all(int *values, int n) {
  for (int i = 0; i < n; i++) values[i] = scale(values[i]);
}

void upper(char *text) {
  for (size_t i = 0; i < strlen(text); i++) text[i] &= 0x5f;
}

void convolve(float *out, const float *in, int width, int taps) {
  for (int x = 0; x < width; x++) {
    float sum = 0;
    for (int t = 0; t < taps; t++) sum = sum * in[t] + out[x + 1];
    out[x] = sum;
  }
}

void clear_and_sum(int *__restrict zeros, int *__restrict sums, int n) {
  for (int i = 1; i < n; i++) zeros[i] = 0, sums[i] = sums[i - 1] * 3 + i;
}
