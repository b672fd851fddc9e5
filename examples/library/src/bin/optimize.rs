//! Optimizes a module in memory.

use gyre::{Document, Level, Options, Pipeline, Settings};

fn main() -> Result<(), gyre::Error> {
    let document = Document::parse(include_str!("../../../loops.ll"))?;
    let pipeline = Pipeline::of_level(Level::O2, &Options::default());
    let (mut output, mut log) = (Vec::new(), std::io::stderr());
    gyre::optimize(&document, &pipeline, &Settings::default(), Some(&mut output), &mut log)?;
    assert!(!String::from_utf8_lossy(&output).contains("alloca"));
    Ok(())
}
