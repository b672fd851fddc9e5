//! Bitcode, by way of LLVM's own `llvm-dis`, `llvm-as` and `opt`.

use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::thread;

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// Apple's targets put a header before the bitcode, whose third word is the bitcode's offset.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// Whether a file is bitcode, bare or wrapped.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// The text of the file's only module.
///
/// Given any other number of modules, `llvm-dis` succeeds, prints nothing and leaves a file for each.
pub(crate) fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    if let count @ 2.. = module_count(bitcode) {
        return Err(io::Error::other(format!(
            "it is bitcode with {count} modules, as from `-flto=thin` with a split LTO unit, and \
             Gyre reads one. Optimize the output of `clang -S -emit-llvm` instead"
        )));
    }
    let text = convert("llvm-dis", &[], bitcode)?;
    if text.is_empty() {
        return Err(io::Error::other("it is bitcode, but not of one module"));
    }
    Ok(text)
}

/// The bitcode for `output`, which was made from the text `input`.
///
/// An LTO summary describes the bodies that it was made from, and the linker tells ThinLTO modules
/// apart by their hashes. If the input had a summary, `opt` computes both afresh, and runs no pass.
pub(crate) fn assemble(output: &[u8], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut lines = input.rsplit(|&byte| byte == b'\n');
    if lines.any(|line| line.trim_ascii_start().starts_with(b"^")) {
        convert("opt", &["-module-summary", "-module-hash"], output)
    } else {
        convert("llvm-as", &[], output)
    }
}

/// Counts the module blocks at the top level of the bitstream, up to any damage.
///
/// Each block there starts with two words. The low ten bits of the first say that a block begins
/// and give its id, and the second is the number of words that follow.
fn module_count(file: &[u8]) -> usize {
    const ENTER_BLOCK: usize = 1;
    const MODULE_BLOCK: usize = 8;
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let start = if file.starts_with(WRAPPER_MAGIC) { word(8).unwrap_or(0) } else { 0 };
    let (mut at, mut count) = (start.saturating_add(MAGIC.len()), 0);
    while let Some(head) = word(at)
        && head & 3 == ENTER_BLOCK
        && let Some(words) = word(at + 4)
    {
        count += usize::from(head >> 2 & 0xFF == MODULE_BLOCK);
        at = words.saturating_mul(4).saturating_add(at + 8);
    }
    count
}

fn convert(tool: &str, flags: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut child = start(tool, flags)?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let result = thread::scope(|scope| {
        // A tool that stops reading early says why, and fails.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output()
    })?;
    if !result.status.success() {
        let complaint = String::from_utf8_lossy(&result.stderr);
        return Err(io::Error::other(format!("{tool} failed ({})\n{complaint}", result.status)));
    }
    Ok(result.stdout)
}

/// Debian's name for LLVM 22's tool comes first, since the plain name may be an older version's.
fn start(tool: &str, flags: &[&str]) -> io::Result<Child> {
    for name in [&format!("{tool}-22"), tool] {
        let mut command = Command::new(name);
        command.args(flags).args(["-o", "-"]);
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            started => return started,
        }
    }
    Err(io::Error::other(format!(
        "bitcode needs {tool}-22 or {tool} on the PATH; install LLVM 22 (on Debian, \
         `apt install llvm-22`), or use text, as from `clang -S -emit-llvm`"
    )))
}
