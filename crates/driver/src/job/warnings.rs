//! Speaks up after a run, where silence would mislead.

use std::io::Write;

use gyre_report::Symbol;

use crate::{Input, LoopTally, Pipeline, Settings};

const OPTNONE_HINT: &str = "\
warning: no loop was optimized, because each is in a function marked optnone, as clang -O0 does
  Compile with `-O2 -Xclang -disable-llvm-passes`, or add `-Xclang -disable-O0-optnone` to -O0.";

pub(super) fn warn(
    input: &Input,
    pipeline: &Pipeline,
    settings: &Settings,
    loops: LoopTally,
    log: &mut dyn Write,
) {
    if pipeline.transforms() && loops.skipped > 0 && loops.skipped == loops.total {
        _ = writeln!(log, "{OPTNONE_HINT}");
    }
    if settings.explains && loops.total == 0 {
        _ = writeln!(log, "{} has no loops", input.name);
    } else if settings.explains && !pipeline.transforms() {
        _ = writeln!(
            log,
            "note: no pass ran on functions or loops; add -O2 or -passes to see what passes do"
        );
    }
    let document = &input.document;
    let symbols =
        document.definitions().map(|id| Symbol(document.module().global(id).name().clone()));
    for name in settings
        .watched_functions
        .iter()
        .filter(|name| !symbols.clone().any(|it| it.is_called(name)))
    {
        _ = writeln!(
            log,
            "warning: -filter-print-funcs names `{name}`, which {} does not define",
            input.name
        );
    }
}
