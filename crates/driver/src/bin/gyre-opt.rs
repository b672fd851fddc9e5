//! `gyre-opt`: reads an LLVM module, runs passes, and writes it again.

fn main() -> std::process::ExitCode {
    gyre::cli::finish(gyre::cli::opt())
}
