//! What must hold of the reader, the verifier and the printer for any bytes at all.
//!
//! The fuzz target in `fuzz` and this crate's test both call [`check`].

use std::ops::Range;

use gyre_domtree::DomTree;
use gyre_ir::{Function, Md, MdOrigin, Module};
use gyre_ir_text::{Document, ParseError};
use gyre_verify::{Verifier, VerifyError, check_links};

/// Only so many numbered nodes are decoded, since their numbers may be far apart.
const MOST_NODES: u32 = 256;

/// Why bytes are no valid module.
#[derive(Debug)]
pub enum Rejection {
    /// The reader refused them.
    Syntax(ParseError),
    /// The verifier refused a function.
    Invalid(VerifyError),
}

/// Reads, verifies and prints `bytes`, and panics if Gyre is at fault.
///
/// An error must point into the input. A valid module must print as a valid module, which prints
/// as itself.
pub fn check(bytes: &[u8]) -> Result<(), Rejection> {
    let printed = reprint(bytes)?;
    match reprint(printed.as_bytes()) {
        Ok(again) => assert_eq!(again, printed, "the output changes when it is printed again"),
        Err(rejection) => panic!("the output is refused: {rejection:?}\n{printed}"),
    }
    Ok(())
}

fn reprint(bytes: &[u8]) -> Result<String, Rejection> {
    let syntax = |error: ParseError| {
        check_report(bytes, error.span(), &error.to_string());
        Rejection::Syntax(error)
    };
    let document = Document::parse(bytes).map_err(syntax)?;
    decode(document.module());
    let functions = document.functions().map_err(syntax)?;
    for (id, function) in document.definitions().zip(&functions) {
        verify(function).map_err(|error| {
            let span = error.inst().and_then(|inst| document.locate(id, inst));
            check_report(bytes, span.unwrap_or_else(|| document.span(id)), &error.to_string());
            Rejection::Invalid(error)
        })?;
    }
    Ok(document.to_text(&functions))
}

/// Decodes what otherwise stays text until a pass asks for it.
fn decode(module: &Module) {
    for id in module.global_ids() {
        module.initializer(id);
    }
    for number in 0..module.first_free_node().min(MOST_NODES) {
        module.node(Md::new(MdOrigin::Numbered(number)));
    }
}

fn verify(function: &Function) -> Result<(), VerifyError> {
    Verifier::default().verify(function, &DomTree::new(function))?;
    check_links(function).expect("the reader links what it reads");
    Ok(())
}

fn check_report(bytes: &[u8], span: Range<usize>, message: &str) {
    assert!(bytes.get(span.clone()).is_some(), "{span:?} is outside the input: {message}");
}
