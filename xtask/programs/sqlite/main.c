// Runs the SQL on standard input against a database in memory, and prints every row.
// The SQL reads the argument, the size of the workload, through the function `size()`.
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static void size(sqlite3_context *context, int count, sqlite3_value **arguments) {
  sqlite3_result_int(context, atoi(sqlite3_user_data(context)));
}

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++)
    printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(int argc, char **argv) {
  char *sql = NULL;
  size_t capacity = 0;
  if (argc != 2 || getdelim(&sql, &capacity, '\0', stdin) < 0) {
    fprintf(stderr, "usage: %s SIZE < SQL\n", argv[0]);
    return 2;
  }
  sqlite3 *db;
  if (sqlite3_open(":memory:", &db) ||
      sqlite3_create_function(db, "size", 0, SQLITE_UTF8, argv[1], size, NULL, NULL) ||
      sqlite3_exec(db, sql, print_row, NULL, NULL)) {
    fprintf(stderr, "%s\n", sqlite3_errmsg(db));
    return 1;
  }
  free(sql);
  return sqlite3_close(db);
}
