// Blurs a row of numbers, and prints the last result.
#include <stdio.h>

void blur(int *out, const int *in, int n) {
  for (int i = 0; i + 3 <= n; i++) {
    int sum = 0;
    for (int k = 0; k < 3; k++)
      sum += in[i + k];
    out[i] = sum / 3;
  }
}

int main(void) {
  int in[100], out[98];
  for (int i = 0; i < 100; i++)
    in[i] = i * i;
  blur(out, in, 100);
  printf("%d\n", out[97]);
}
