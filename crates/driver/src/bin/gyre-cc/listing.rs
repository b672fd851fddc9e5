//! Asks clang's driver what it would run, so that no flag of clang's is parsed twice.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use anstream::{AutoStream, ColorChoice};
use gyre::cli::{self, WrapperError, tell};

use crate::job::Job;

/// The version of clang whose IR Gyre both reads and writes.
const CLANG_VERSION: &str = "22";

/// How the lines of the banner start, after the one with the version.
const BANNER: [&str; 7] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
];

/// What `clang -###` prints.
#[derive(Default)]
pub(crate) struct Listing {
    /// The version and the installation, which clang shows only with `-v`.
    pub(crate) banner: Vec<u8>,
    /// All else that the driver said, such as warnings.
    pub(crate) diagnostics: Vec<u8>,
    pub(crate) jobs: Vec<Job>,
    version: Option<String>,
}

impl Listing {
    /// The jobs, whose temporary files are in `scratch`. There are none if clang had better run them.
    pub(crate) fn ask(
        clang: &Path,
        arguments: &[OsString],
        scratch: &Path,
    ) -> Result<Option<Self>, WrapperError> {
        let mut driver = Command::new(clang);
        // The driver cannot see the terminal that its jobs will write to.
        if AutoStream::choice(&io::stderr()) != ColorChoice::Never {
            driver.arg("-fcolor-diagnostics");
        }
        let output = cli::capture(driver.arg("-###").args(arguments).env("TMPDIR", scratch))?;
        let listing = Self::parse(&output.stderr);
        if let Some(version) = listing.version.as_ref().filter(|&it| it != CLANG_VERSION) {
            return Err(WrapperError::Version {
                found: format!("{} is clang {version}, and Gyre needs clang 22", clang.display()),
                remedy: "Install it (on Debian and Ubuntu, `apt install clang-22`), \
                         or set GYRE_CLANG to its path",
            });
        }
        if String::from_utf8_lossy(&listing.diagnostics).contains("passed via response file") {
            tell("gyre-cc: note: using LLVM's optimizer, not Gyre: a command is too long to run");
            return Ok(None);
        }
        Ok(output.status.success().then_some(listing))
    }

    fn parse(mut text: &[u8]) -> Self {
        let mut listing = Self::default();
        while !text.is_empty() {
            if text.starts_with(b" \"") {
                listing.jobs.push(Job::new(std::iter::from_fn(|| word(&mut text)).collect()));
                text = text.strip_prefix(b"\r").unwrap_or(text);
                text = text.strip_prefix(b"\n").unwrap_or(text);
                continue;
            }
            let line = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(text);
            text = &text[line.len()..];
            listing.add_line(line);
        }
        listing
    }

    fn add_line(&mut self, line: &[u8]) {
        let text = String::from_utf8_lossy(line);
        if let (None, Some((_, version))) = (&self.version, text.split_once("clang version ")) {
            self.version = Some(version.chars().take_while(char::is_ascii_digit).collect());
            self.banner.extend(line);
        } else if BANNER.iter().any(|start| text.starts_with(start)) {
            self.banner.extend(line);
        } else if text.trim() != "(in-process)" {
            self.diagnostics.extend(line);
        }
    }
}

/// Takes a space and a quoted word, in which a backslash protects the next byte, and a line may end.
fn word(text: &mut &[u8]) -> Option<OsString> {
    let mut rest = text.strip_prefix(b" \"")?.iter();
    let mut word = Vec::new();
    while let Some(&byte) = rest.next().filter(|&&byte| byte != b'"') {
        word.extend(if byte == b'\\' { rest.next().copied() } else { Some(byte) });
    }
    *text = rest.as_slice();
    #[cfg(unix)]
    return Some(std::os::unix::ffi::OsStringExt::from_vec(word));
    #[cfg(not(unix))]
    Some(String::from_utf8_lossy(&word).into_owned().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_jobs_from_the_banner_and_warnings() {
        let listing = Listing::parse(
            b"Some clang version 22.1.0\nTarget: x\nclang: warning: w\n (in-process)\n \
              \"cc\" \"-DA=\\\"\\$\n\\\\\" \"\"\n \"ld\"\n",
        );
        assert_eq!(listing.version.as_deref(), Some("22"));
        assert_eq!(listing.diagnostics, b"clang: warning: w\n");
        let job = |words: &[&str]| Job::new(words.iter().map(OsString::from).collect());
        assert_eq!(listing.jobs, [job(&["cc", "-DA=\"$\n\\", ""]), job(&["ld"])]);
    }
}
