//! `timed PIPELINE FILE` optimizes a module from memory to memory ten times on one thread, and
//! prints the fewest seconds that it took to standard error. `cargo xtask bench` runs it.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use gyre::{Document, Options, Pipeline, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [passes, file] = &arguments[..] else { return Err("usage: timed PIPELINE FILE".into()) };
    let pipeline = Pipeline::parse(passes, &Options::default())?;
    let settings = Settings { jobs: Some(NonZeroUsize::MIN), ..Settings::default() };
    let mut fastest = Duration::MAX;
    for _ in 0..10 {
        let (text, mut output) = (fs::read(file)?, Vec::new());
        let start = Instant::now();
        let document = Document::parse(text)?;
        gyre::optimize(&document, &pipeline, &settings, Some(&mut output), &mut io::sink())?;
        fastest = fastest.min(start.elapsed());
    }
    eprintln!("{}", fastest.as_secs_f64());
    Ok(())
}
