//! A fault in a pass names it and its function, saves a module that shows it, and writes nothing.

use std::fs;
use std::io::sink;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use gyre::{Job, Pipeline, Settings};
use gyre_edit::{Edit, Editor};
use gyre_pass::{Context, FunctionPass};

const MODULE: &str = "
    define i8 @fine(i8 %x) { %innocent = add i8 %x, 1 ret i8 %innocent }
    define i8 @odd(i8 %x, i8 %y) { %z = call i8 @fine(i8 %x) ret i8 %z }";

/// Panics on a function with two arguments. If it has a flag, it does so only once.
struct Faulty(Option<AtomicBool>);

impl FunctionPass for Faulty {
    fn name(&self) -> &'static str {
        "faulty"
    }

    fn run(&self, editor: &mut Editor, _: &mut Context) {
        if editor.function().arguments().len() == 2 {
            let has_failed = self.0.as_ref().is_some_and(|it| it.swap(true, Ordering::Relaxed));
            assert!(has_failed, "too many arguments");
        }
    }
}

/// Runs a job that must fail, and returns the module that it saved.
fn saved_module(module: &str, pass: Faulty) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [input, output, page] = ["in.ll", "out.ll", "page.html"].map(|it| folder.path().join(it));
    fs::write(&input, module).unwrap();
    fs::write(&output, "old").unwrap();
    let mut pipeline = Pipeline::default();
    pipeline.push(pass);
    let job = Job { input, output: Some(output.clone()), page: Some(page), ..Job::default() };
    let message = job.run(&pipeline, &Settings::default(), &mut sink()).unwrap_err().to_string();
    assert!(
        message.starts_with("error: internal error in faulty on @odd: too many arguments\n"),
        "{message}"
    );
    assert_eq!(fs::read_to_string(output).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    let path = PathBuf::from(message.split_once("show it again on ").unwrap().1);
    let saved = fs::read_to_string(&path).unwrap();
    fs::remove_file(path).unwrap();
    saved
}

#[test]
fn the_saved_module_has_one_body_and_fails_again() {
    let saved = saved_module(MODULE, Faulty(None));
    assert!(saved.contains("call i8 @fine") && !saved.contains("%innocent"), "{saved}");
    assert_eq!(saved_module(&saved, Faulty(None)), saved);
}

#[test]
fn the_whole_input_is_saved_if_less_does_not_fail() {
    assert_eq!(saved_module(MODULE, Faulty(Some(AtomicBool::new(false)))), MODULE);
}
