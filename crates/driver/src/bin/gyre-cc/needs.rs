//! What only LLVM's own passes can do. A file that needs any of it is left to them.
//!
//! A test compares this list with the pipelines that clang prints.

use gyre::cli::tell;

use crate::job::Job;

/// How the flags of `clang -cc1` start that add a pass, and what that pass is for.
const FLAGS: [(&str, &[&str]); 9] = [
    ("sanitizers", &["-fsanitize=", "-fexperimental-sanitize-metadata="]),
    ("coverage", &["-coverage-notes-file", "-coverage-data-file", "-fsanitize-coverage-"]),
    (
        "profiles",
        &[
            "-fprofile-instrument",
            "-fprofile-sample-use",
            "-fmemory-profile",
            "-fpseudo-probe-for-profiling",
            "-fdebug-info-for-profiling",
        ],
    ),
    ("instrumented functions", &["-finstrument-function"]),
    ("LTO", &["-flto", "-fthinlto-index", "-ffat-lto-objects"]),
    (
        "offloading",
        &[
            "-fcuda-is-device",
            "-fopenmp-is-target-device",
            "-fsycl-is-device",
            "-fembed-offload-object",
            "-mlink-builtin-bitcode",
            "-mlink-bitcode-file",
        ],
    ),
    ("matrix types", &["-fenable-matrix"]),
    ("embedded bitcode", &["-fembed-bitcode"]),
    (
        "the passes that a flag asks for",
        &[
            "-fpass-plugin",
            "-fplugin",
            "-load",
            "-fmerge-functions",
            "-fsplit-cold-code",
            "-fveclib=",
        ],
    ),
];

/// How the triples start whose back ends rely on passes that they add to the optimizer.
const TARGETS: [&str; 6] = ["amdgcn", "r600", "nvptx", "spir", "bpf", "dxil"];

/// How the intrinsics start that no back end compiles, and what they are for.
const INTRINSICS: [(&str, &str); 2] =
    [("coroutines", "@llvm.coro."), ("allocation tokens", "@llvm.alloc.token.")];

/// What a job's flags need LLVM's passes for.
pub(crate) fn of_flags(job: &Job) -> Option<&'static str> {
    let triple = job.value("-triple").unwrap_or_default().to_string_lossy();
    if TARGETS.iter().any(|start| triple.starts_with(start)) {
        return Some("this target");
    } else if job.value("-opt-record-format").is_some_and(|format| format != "yaml") {
        return Some("this format of remarks");
    }
    let is_given = |start: &&str| job.flags().any(|flag| flag.starts_with(start));
    FLAGS.iter().find(|(_, starts)| starts.iter().any(is_given)).map(|&(purpose, _)| purpose)
}

/// What a module's text needs LLVM's passes for.
pub(crate) fn of_module(text: &[u8]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(text);
    let mut declarations = text.lines().filter(|line| line.starts_with("declare "));
    declarations.find_map(|line| {
        INTRINSICS.iter().find(|(_, start)| line.contains(start)).map(|&(purpose, _)| purpose)
    })
}

/// Tells the user that a job gets LLVM's passes, and for what.
pub(crate) fn leave_to_llvm(job: &Job, purpose: &str) {
    let source = job.source().display();
    tell(format!("gyre-cc: note: {source}: using LLVM's optimizer, not Gyre, for {purpose}"));
}
