//! Bitcode, by way of LLVM's own `llvm-dis` and `llvm-as`.

use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::thread;

/// Whether a file is bitcode, bare or in the wrapper of Apple's targets.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

pub(crate) fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    convert("llvm-dis", bitcode)
}

pub(crate) fn assemble(text: &[u8]) -> io::Result<Vec<u8>> {
    convert("llvm-as", text)
}

fn convert(tool: &str, input: &[u8]) -> io::Result<Vec<u8>> {
    let mut child = start(tool)?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let result = thread::scope(|scope| {
        // A tool that stops reading early says why, and fails.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output()
    })?;
    let complaint = || String::from_utf8_lossy(&result.stderr);
    match result.status.success() {
        true => Ok(result.stdout),
        false => {
            Err(io::Error::other(format!("{tool} failed ({})\n{}", result.status, complaint())))
        }
    }
}

/// Debian's name for LLVM 22's tool comes first, since the plain name may be an older version's.
fn start(tool: &str) -> io::Result<Child> {
    let spawn = |name: String| {
        let mut command = Command::new(name);
        command
            .args(["-o", "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    };
    let mut attempts = [format!("{tool}-22"), tool.to_owned()].into_iter().map(spawn);
    attempts
        .find(|it| !it.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound))
        .unwrap_or_else(|| {
            Err(io::Error::other(format!(
                "bitcode needs {tool}-22 or {tool} on the PATH; install LLVM 22 (on Debian, \
             `apt install llvm-22`), or use text, as from `clang -S -emit-llvm`"
            )))
        })
}
