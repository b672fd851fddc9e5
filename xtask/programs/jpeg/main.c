// Draws a picture, encodes it at two qualities, and decodes those with stb_image: to RGBA, to RGB
// and to grey. The argument counts the rounds of decoding.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdint.h>
#include <string.h>

enum { WIDTH = 500, HEIGHT = 375 };

typedef struct {
  int size;
  unsigned char bytes[4 * WIDTH * HEIGHT];
} File;

static unsigned char picture[HEIGHT][WIDTH][3];
static File files[2];

// Gradients and rings, with grain that grows towards the bottom.
static void draw_picture(void) {
  uint32_t state = 1;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      state = state * 1664525 + 1013904223;
      int grain = (state >> 24) * y / (8 * HEIGHT), ring = (x * x + y * y) / 900 % 2 * 60;
      picture[y][x][0] = x * 160 / WIDTH + ring + grain;
      picture[y][x][1] = y * 200 / HEIGHT + grain;
      picture[y][x][2] = 180 - ring + grain;
    }
}

static void append(void *context, void *bytes, int size) {
  File *file = context;
  memcpy(file->bytes + file->size, bytes, size);
  file->size += size;
}

static uint64_t decode(const File *file, int channels) {
  int width, height, channels_in_file;
  unsigned char *pixels =
      stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels_in_file, channels);
  if (!pixels || width != WIDTH || height != HEIGHT)
    abort();
  uint64_t digest = 0, word;
  for (int i = 0; i + 8 <= width * height * channels; i += 8) {
    memcpy(&word, pixels + i, 8);
    digest = digest * 31 + word;
  }
  stbi_image_free(pixels);
  return digest;
}

int main(int argc, char **argv) {
  draw_picture();
  // The encoder halves the resolution of the colours at the lower quality.
  stbi_write_jpg_to_func(append, &files[0], WIDTH, HEIGHT, 3, picture, 75);
  stbi_write_jpg_to_func(append, &files[1], WIDTH, HEIGHT, 3, picture, 95);
  for (int rounds = argc > 1 ? atoi(argv[1]) : 1; rounds > 0; rounds--)
    for (int i = 0; i < 24; i++) {
      int channels = (int[]){4, 3, 1}[i % 3];
      unsigned long long digest = decode(&files[i % 2], channels);
      printf("%d bytes to %d channels: %016llx\n", files[i % 2].size, channels, digest);
    }
}
