//! Saves a module that shows an internal error again.

use std::io::{self, Write};
use std::path::PathBuf;

use gyre_ir::{Builder, Function, Op};
use gyre_ir_text::Document;
use gyre_pipeline::catching;

use crate::{Error, Pipeline, Settings, optimize};

/// Saves a module on which `pass` fails in `function`, and returns its path.
///
/// That is the input with all other bodies emptied, if that is seen to fail, and else the whole input.
pub(super) fn save(
    document: &Document,
    (function, pass): (&str, &str),
    pipeline: &Pipeline,
    settings: &Settings,
) -> io::Result<PathBuf> {
    let fails = |text: &String| {
        let run =
            |small| optimize(&small, pipeline, settings, Some(&mut io::sink()), &mut io::sink());
        let outcome = Document::parse(text.as_str()).map(run);
        matches!(outcome, Ok(Err(Error::Internal { pass: again, .. })) if again == pass)
    };
    let small = catching(|| only(document, function)).ok().flatten().filter(fails);
    let mut file = tempfile::Builder::new().prefix("gyre-fault-").suffix(".ll").tempfile()?;
    file.write_all(small.as_ref().map_or(document.text(), String::as_bytes))?;
    Ok(file.keep()?.1)
}

/// The module with no body but that of `name`, and those whose blocks have their address taken.
fn only(document: &Document, name: &str) -> Option<String> {
    let body = |id| {
        let function = document.function(id).ok();
        let is_needed = |it: &Function| {
            it.global().name().to_string() == name || !it.address_labels().is_empty()
        };
        function.filter(is_needed).or_else(|| emptied(Function::new(document.module(), id)))
    };
    Some(document.to_text(&document.definitions().map(body).collect::<Option<Vec<_>>>()?))
}

fn emptied(mut function: Function) -> Option<Function> {
    let entry = function.create_block();
    let mut builder = Builder::new(&mut function);
    builder.start_block(entry);
    builder.terminate(Op::Unreachable, gyre_ir::Type::VOID, &[], &[]);
    builder.finish().ok().map(|()| function)
}
