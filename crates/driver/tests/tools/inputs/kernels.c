struct list { int length; };

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}

void clear(struct list *list, int *out) {
  for (int i = 0; i < list->length; i++)
    out[i] = 0;
}
