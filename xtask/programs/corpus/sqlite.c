// SQLite's amalgamation.
#include <sqlite3.c>
