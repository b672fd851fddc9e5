//! Following the loops changes nothing, loses none of them, and is the same on any number of threads.

use gyre::{Document, Options, PassChoice, Pipeline, Report, Settings, Stories};
use gyre_generate::{Features, Program};
use gyre_report::{Record, html_page, ron_records};

/// Function passes only, since loops are followed from the last stage of a pipeline on.
const PASSES: &str = "sroa,early-cse,instcombine,simplifycfg,\
    loop(licm,loop-rotate,indvars,loop-deletion,loop-unroll-full),loop-unroll<O2>,simplifycfg";

fn run(text: &str, settings: &Settings) -> (Vec<u8>, String, Report) {
    let mut options = Options::default();
    options.unroll.runtime = Some(true);
    let (document, pipeline) =
        (Document::parse(text).unwrap(), Pipeline::parse(PASSES, &options).unwrap());
    let (mut output, mut log) = (Vec::new(), Vec::new());
    let report =
        gyre::optimize(&document, &pipeline, settings, Some(&mut output), &mut log).unwrap();
    (output, String::from_utf8(log).unwrap(), report)
}

fn watching(jobs: usize) -> Settings {
    let jobs = jobs.try_into().ok();
    Settings {
        jobs,
        explains: true,
        stories: Stories::Illustrated,
        debug: PassChoice::All,
        ..Settings::default()
    }
}

#[test]
fn every_loop_is_accounted_for() {
    let mut copied = 0;
    for seed in 0..400 {
        let text = Program::from_seed(seed, Features::all()).to_string();
        let (output, _, report) = run(&text, &watching(1));
        assert_eq!(output, run(&text, &Settings::default()).0, "seed {seed}");
        let loops = || report.stories.iter().flat_map(|story| &story.loops);
        assert!(loops().count() >= report.loops.total, "seed {seed}");
        let left = run(str::from_utf8(&output).unwrap(), &Settings::default()).2.loops.total;
        assert_eq!(loops().map(|story| story.survivors).sum::<usize>(), left, "seed {seed}");
        copied += loops().filter(|story| story.survivors > 1).count();
        let mut names = report.stories.iter().flat_map(|story| &story.records).map(|it| &it.name);
        assert_eq!(names.find(|name| !name.chars().all(char::is_alphabetic)), None);
    }
    assert!(copied > 20, "only {copied} loops were copied");
}

#[test]
fn threads_change_nothing() {
    let function = |number| {
        format!(
            "define void @f{number}(ptr %p, i32 %n) {{
            entry: br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              store volatile i32 %i, ptr %p
              %next = add i32 %i, 1
              %more = icmp ne i32 %next, %n
              br i1 %more, label %loop, label %done
            done: ret void
            }}\n"
        )
    };
    let text: String = (0..1000).map(function).collect();
    let [alone, together] = [1, 5].map(|jobs| {
        let (_, log, Report { stories, .. }) = run(&text, &watching(jobs));
        let ron = ron_records(stories.iter().flat_map(|story| &story.records));
        (log, ron, html_page("many", &stories))
    });
    assert!(alone == together);
    assert!(alone.0.contains("loop-unroll: @f999: loop #0: Done"));
    let mut functions: Vec<_> =
        ron::from_str::<Vec<Record>>(&alone.1).unwrap().into_iter().map(|it| it.function).collect();
    functions.dedup();
    assert!(functions.into_iter().eq((0..1000).map(|number| format!("f{number}"))));
}
