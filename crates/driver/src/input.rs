//! Reads a module for a command-line tool, and shows its errors with a snippet.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bytes::Bytes;
use gyre_ir_text::limits::MAX_INPUT_BYTES;
use gyre_ir_text::{Document, LineColumn, Options};
use memmap2::MmapOptions;

use crate::{Error, FileError, bitcode};

/// How many bytes of a long line are shown on each side of a fault.
const CONTEXT_BYTES: usize = 60;
/// A smaller file is quicker to read than to map.
const LEAST_MAPPED_BYTES: u64 = 16 << 10;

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
        let text = if is_stdin { read_stream(io::stdin()) } else { read_file(path) };
        let text = text.and_then(as_text).map_err(|error| FileError::Read(name.clone(), error))?;
        match Document::parse_in_place(text, &Options { triple }) {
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

fn as_text(bytes: Bytes) -> io::Result<Bytes> {
    if bitcode::is_bitcode(&bytes) {
        bitcode::disassemble(&bytes).map(Bytes::from)
    } else {
        Ok(bytes)
    }
}

/// Mapping 17 MB takes 0.5 ms, where reading it takes 6.
fn read_file(path: &Path) -> io::Result<Bytes> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() < LEAST_MAPPED_BYTES {
        return read_stream(file);
    }
    check_size(metadata.len())?;
    // SAFETY: Gyre never writes to the file, since output replaces a file by renaming another. Like
    // `opt`, it requires that no other process does while it runs.
    #[expect(unsafe_code)]
    let map = unsafe { MmapOptions::new().populate().map(&file) }?;
    Ok(Bytes::from_owner(map))
}

fn read_stream(source: impl Read) -> io::Result<Bytes> {
    let mut text = Vec::new();
    source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut text)?;
    check_size(text.len() as u64).map(|()| text.into())
}

fn check_size(bytes: u64) -> io::Result<()> {
    let error = || io::Error::other(format!("it is over the limit of {MAX_INPUT_BYTES} bytes"));
    (bytes <= MAX_INPUT_BYTES as u64).then_some(()).ok_or_else(error)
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
