//! Gyre's representation of LLVM IR.
