//! Files under signals, permissions, limits and other processes. `tests/driver` has the simpler cases.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::Duration;

use crate::{Desk, OPT, assert_has, attempt, succeed};

const SMALL: &str = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";

fn large() -> String {
    (0..5000).map(|n| SMALL.replace("@f", &format!("@f{n}"))).collect::<Vec<_>>().join("\n")
}

fn has_draft(desk: &Desk) -> bool {
    desk.run("ls", "-A").contains(".gyre-")
}

/// Starts a run that has read `in.ll`, has a draft of `out.ll`, and waits for a reader of `pipe`.
/// `signals` is the flag of `env` that says which are ignored.
fn start_waiting(desk: &Desk, signals: &str) -> Child {
    desk.run("mkfifo", "pipe");
    let mut command = desk.command("env", signals);
    command.args([OPT, "in.ll", "-o", "out.ll", "-pass-remarks-output=pipe"]);
    let mut child = command.spawn().unwrap();
    while !has_draft(desk) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn signal(child: &Child, number: i32) {
    succeed(Command::new("sh").args(["-c", &format!("kill -{number} {}", child.id())]));
}

#[test]
fn a_signal_leaves_the_old_file_and_no_draft() {
    for number in [1, 2, 15] {
        let desk = Desk::with("in.ll", SMALL);
        desk.write("out.ll", "old");
        let mut child = start_waiting(&desk, "--default-signal");
        signal(&child, number);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(!has_draft(&desk) && desk.read("out.ll") == b"old");
    }
}

#[test]
fn an_ignored_signal_and_a_truncated_input_do_not_harm_a_run() {
    let desk = Desk::with("in.ll", &large());
    let mut child = start_waiting(&desk, "--ignore-signal=HUP");
    signal(&child, 1);
    File::create(desk.0.path().join("in.ll")).unwrap();
    desk.read("pipe");
    assert!(child.wait().unwrap().success());
    assert!(desk.read("out.ll") == large().as_bytes());
}

#[test]
fn a_file_that_cannot_be_replaced_is_overwritten() {
    let desk = Desk::with("small.ll", SMALL);
    desk.write("large.ll", large());
    desk.write("out.ll", "old");
    // Root may write anywhere, so it runs a copy of the program as nobody.
    desk.run("cp", &format!("{OPT} gyre-opt"));
    let is_root = fs::metadata(desk.0.path()).unwrap().uid() == 0;
    let run = |script: &str| {
        let mut command = desk.command("sh", "-c");
        if is_root {
            command.uid(65534);
        }
        attempt(command.arg(script))
    };
    desk.run("chmod", "a+rwx small.ll large.ll out.ll gyre-opt");
    for folder_mode in ["555", "1777"] {
        desk.run("chmod", &format!("{folder_mode} ."));
        for name in ["large.ll", "small.ll"] {
            assert_eq!(run(&format!("./gyre-opt {name} -o out.ll")), (true, String::new()));
            assert!(desk.read("out.ll") == desk.read(name) && !has_draft(&desk));
        }
        let (_, text) = run("trap '' XFSZ; ulimit -f 8; ./gyre-opt large.ll -o out.ll");
        assert_has(&text, &["cannot write out.ll"]);
        assert!(desk.read("out.ll") == SMALL.as_bytes() && !has_draft(&desk));
    }
}

#[test]
fn utf_16_is_read_as_utf_8_is() {
    let module = format!("@\"größe\" = global i8 0\r\n{SMALL}");
    let desk = Desk::with("plain.ll", &module);
    let expected = desk.run(OPT, "plain.ll");
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode = |text: &str| -> Vec<u8> {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
        };
        desk.write("wide.ll", encode(&module));
        desk.write("wide.ron", encode("(version: 1, passes: \"dce\")"));
        desk.write("target.ron", encode("(version: 1, name: \"a\")"));
        assert_eq!(desk.run(OPT, "wide.ll --config wide.ron -target-file target.ron"), expected);
        desk.write("torn.ll", &encode(&module)[..9]);
        assert_has(&attempt(&mut desk.command(OPT, "torn.ll")).1, &["not valid UTF-16"]);
    }
}
