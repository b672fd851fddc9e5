//! Reads a module for a command-line tool, and shows its errors with a snippet.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs::{Encoding, UTF_8};
use gyre_ir_text::limits::MAX_INPUT_BYTES;
use gyre_ir_text::{Document, LineColumn, Options};

use crate::{Error, FileError, bitcode, heap};

/// How many bytes of a long line are shown on each side of a fault.
const CONTEXT_BYTES: usize = 60;

/// A module with the name that the user knows it by.
pub struct Input {
    pub(crate) name: String,
    /// The module.
    pub document: Document,
}

impl Input {
    /// Reads a file of assembly or bitcode, or standard input for `-`.
    pub fn read(path: &Path, triple: Option<String>) -> Result<Self, FileError> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let text = if is_stdin { read_stream(io::stdin(), 0) } else { read_file(path) };
        let text = text.and_then(as_text).map_err(|error| FileError::Read(name.clone(), error))?;
        match Document::parse_with(text, &Options { triple }) {
            Ok(document) => Ok(Self { name, document }),
            Err(error) => {
                Err(FileError::Input(show(&name, error.text(), error.span(), &error.to_string())))
            }
        }
    }

    /// Gives an error in a run on this module its place in the file, if it has one.
    pub fn locate(&self, error: Error) -> FileError {
        match error.span() {
            Some(span) => {
                FileError::Input(show(&self.name, self.document.text(), span, &error.to_string()))
            }
            None => FileError::Run(error),
        }
    }
}

/// Reads a small text file, such as a configuration, in the encodings that a module may have.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let text = read_file(path).and_then(as_utf8);
    let text = text.and_then(|text| String::from_utf8(text).map_err(io::Error::other));
    text.map_err(|error| FileError::Read(path.display().to_string(), error))
}

fn as_text(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if bitcode::is_bitcode(&bytes) { bitcode::disassemble(&bytes) } else { as_utf8(bytes) }
}

/// Decodes UTF-16, which PowerShell's `>` writes. Other bytes stay as they are, UTF-8 or not.
fn as_utf8(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let Some((encoding, mark)) = Encoding::for_bom(&bytes).filter(|it| it.0 != UTF_8) else {
        return Ok(bytes);
    };
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) => Ok(text.into_owned().into_bytes()),
        None => Err(io::Error::other(format!("it is not valid {}", encoding.name()))),
    }
}

/// Mapping the file would be quicker, but another process could then change it during the run.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_stream(file, size as usize)
}

fn read_stream(source: impl Read, expected_size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = heap::buffer_to_fill(expected_size);
    source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MAX_INPUT_BYTES as u64 {
        return Err(io::Error::other(format!("it is over the limit of {MAX_INPUT_BYTES} bytes")));
    }
    Ok(())
}

/// `name:line:column: error: message`, then the line with the fault marked.
fn show(name: &str, text: &[u8], span: Range<usize>, message: &str) -> String {
    let position = LineColumn::of(text, span.start);
    let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let before = text[..span.start].iter().rev().take(CONTEXT_BYTES).take_while(is_in_line).count();
    let after = text[span.start..].iter().take(2 * CONTEXT_BYTES).take_while(is_in_line).count();
    let marked_end = span.end.min(span.start + after);
    let [start, marked, rest] =
        [span.start - before..span.start, span.start..marked_end, marked_end..span.start + after]
            .map(|part| String::from_utf8_lossy(&text[part]));
    let mark = AnnotationKind::Primary.span(start.len()..start.len() + marked.len());
    let snippet = Snippet::source(format!("{start}{marked}{rest}"))
        .line_start(position.line)
        .annotation(mark);
    let report = [Level::ERROR.primary_title(message).element(snippet)];
    format!("{name}:{position}: {}", Renderer::plain().render(&report))
}
