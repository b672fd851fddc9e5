//! Reads a module from standard input and prints it again, one function at a time.

use std::error::Error;
use std::io::{self, Read};
use std::process::ExitCode;

use gyre_ir::Function;
use gyre_ir_text::{Document, ParseError, Printed};

fn main() -> ExitCode {
    let Err(error) = reprint() else { return ExitCode::SUCCESS };
    match error.downcast_ref::<ParseError>() {
        Some(error) => eprintln!("<stdin>:{}: error: {error}", error.position()),
        None => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

fn reprint() -> Result<(), Box<dyn Error>> {
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text)?;
    let document = Document::parse(text)?;
    let (mut reader, mut printer) = (document.reader(), document.printer());
    let mut writer = document.writer(io::stdout().lock());
    let (mut function, mut printed) = (None, Printed::default());
    for id in document.definitions() {
        let function = function.get_or_insert_with(|| Function::new(document.module(), id));
        reader.read(id, function)?;
        printer.print(function, &mut printed);
        writer.write(&printed)?;
    }
    Ok(writer.finish().map(drop)?)
}
