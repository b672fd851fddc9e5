// All of GoogleTest but its `main`.
#include <src/gtest-all.cc>
