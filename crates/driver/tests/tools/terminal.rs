//! Colour and progress appear on a terminal, and nowhere else.

use crate::{CHECK, Desk, ODD_NAMES, OPT, attempt};

/// What a command prints to a terminal, which `script` provides, and what it prints to pipes.
fn both_ways(desk: &Desk, program: &str, arguments: &str) -> [String; 2] {
    let mut script = desk.command("script", "--quiet /dev/null --command");
    script.arg(format!("'{program}' {arguments}"));
    [script, desk.command(program, arguments)].map(|mut command| {
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        attempt(command.env("TERM", "xterm")).1
    })
}

#[test]
fn colour() {
    let desk = Desk::with("broken.ll", "define");
    for (program, arguments) in
        [(OPT, "--help"), (OPT, "broken.ll"), (CHECK, "--help"), (CHECK, "broken.ll broken.ll")]
    {
        let is_coloured = both_ways(&desk, program, arguments).map(|text| text.contains("\x1b["));
        assert_eq!(is_coloured, [true, false], "{program} {arguments}");
    }
}

#[test]
fn progress() {
    let desk = Desk::with("in.ll", ODD_NAMES);
    desk.run(OPT, "-O2 in.ll -o out.ll");
    let [terminal, pipes] = both_ways(&desk, CHECK, "in.ll out.ll");
    assert!(terminal.contains("/4 functions") && terminal.contains("checked 4 of 4"), "{terminal}");
    assert!(pipes.starts_with("checked 4 of 4") && !pipes.contains("/4 functions"), "{pipes}");
}
