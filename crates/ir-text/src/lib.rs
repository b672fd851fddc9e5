//! Reads and writes LLVM assembly.
