//! The page of `--report`, in headless Chromium.

use std::os::unix::fs::MetadataExt;

use crate::{Desk, ODD_NAMES, OPT, succeed};

const OFFLINE: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --user-data-dir=profile --dump-dom";

/// Opens the report of a module, and returns the lines that the function body `probe` returns.
fn browse(module: &str, probe: &str) -> Vec<String> {
    browse_in(&Desk::with("in.ll", module), probe)
}

fn browse_in(desk: &Desk, probe: &str) -> Vec<String> {
    desk.run(OPT, "-O2 -unroll-runtime in.ll -disable-output --report page.html");
    let script =
        format!("<script>{}answer(() => {{ {probe} }});</script>", include_str!("inputs/probe.js"));
    desk.write("page.html", [desk.read("page.html"), script.into_bytes()].concat());
    let mut chromium = desk.command("chromium", OFFLINE);
    let is_root = desk.0.path().metadata().unwrap().uid() == 0;
    chromium.args(is_root.then_some("--no-sandbox")).arg(desk.0.path().join("page.html"));
    let page = succeed(&mut chromium);
    let answer =
        page.split_once("<body>answer=").expect("the scripts ran").1.split('=').next().unwrap();
    let bytes = answer.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();
    String::from_utf8(bytes).unwrap().lines().map(str::to_owned).collect()
}

/// A function whose loop has `blocks` more blocks than it needs, each with an exit.
fn function(name: &str, blocks: usize) -> String {
    let block = |at| {
        format!(
            "b{at}: %c{at} = load volatile i1, ptr %p br i1 %c{at}, label %b{}, label %done\n",
            at + 1
        )
    };
    let body: String = (0..blocks).map(block).collect();
    format!(
        "define void @{name}(ptr %p, i32 %n) {{
        entry: br label %head
        head: %i = phi i32 [ 0, %entry ], [ %next, %b{blocks} ]
          %more = icmp slt i32 %i, %n
          br i1 %more, label %b0, label %done
        {body} b{blocks}: store volatile i32 %i, ptr %p
          %next = add nsw i32 %i, 1
          br label %head
        done: ret void
        }}\n"
    )
}

#[test]
fn names_stay_text() {
    let probe =
        "return [texts('h2'), texts('tbody tr:first-child .faint'), all('img, b, i').length,
        document.title, texts('.graph .header title')[0], texts('#tally')]";
    let name = "</script><img src=x onerror='document.title=1'>";
    let expected =
        [name, "a, b}: <i>é.c:3:5", "0", "Loops of in.ll", "%\"<b>&amp;</b><!--\"", "4 of 4 loops"];
    assert_eq!(browse(ODD_NAMES, probe), expected);
}

#[test]
fn a_loop_is_shown_before_and_after() {
    let probe = "const [before, after] = all('.graph');
        const roles = (graph) => [...graph.querySelectorAll('.roles')].map((it) => it.textContent);
        return [texts('h3'), roles(before).join(), roles(after).filter((it) => it.includes('header')),
            before.querySelectorAll('.edge').length, before.querySelectorAll('.back').length,
            texts('.listing').map((it) => it.split('store volatile').length - 1),
            before.getBoundingClientRect().right <= after.getBoundingClientRect().left]";
    let both = "header latch exiting";
    let expected = [
        "Before",
        "After (2 loops are left)",
        ",header exiting,latch,exit",
        both,
        both,
        "4",
        "1",
        "1",
        "9",
        "true",
    ];
    assert_eq!(browse(&function("f", 0), probe), expected);
}

#[test]
fn thousands_of_loops_are_filtered_and_shown_on_demand() {
    let many: String =
        (0..3000).map(|number| function(&format!("f{number}"), number % 3)).collect();
    let probe = "const seen = [all('tbody tr').length];
        click('#more'); seen.push(all('tbody tr').length);
        enter('pass', 'loop-unroll'); enter('kind', 'Passed'); seen.push(texts('#tally'));
        enter('kind', ''); enter('words', 'HUGE'); seen.push(texts('#tally'));
        click('tbody tr');
        return [...seen, texts('h2'), texts('article > .faint')[0].includes('no room')]";
    let expected = ["200", "400", "1000 of 3001 loops", "1 of 3001 loops", "@huge", "true"];
    assert_eq!(browse(&(many + &function("huge", 2000)), probe), expected);
}

#[test]
fn a_huge_loop_is_shown_in_part() {
    let probe = "return [all('.node').length <= 100, texts('h3')[0].includes('too large'),
        all('.graph .header').length, all('.graph .latch').length]";
    assert_eq!(browse(&function("huge", 2000), probe), ["true", "true", "2", "2"]);
}

#[test]
fn source_is_shown_as_text_and_loops_are_filtered_by_outcome() {
    let source = "void work(int);
        void fill(int *a, int n) {
          for (int i = 0; i < n; i++) // </script><img src=x>
            a[i] = i;
          for (int i = 0; i < n; i++)
            work(i);
        }\n";
    let desk = Desk::with("in.c", source);
    desk.run("clang-22", "-g -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c");
    let probe =
        "const seen = [texts('.source')[0].includes('/script><img src=x>'), all('img').length];
        for (const outcome of ['vectorized', 'calls', 'checks']) {
            enter('outcome', outcome); seen.push(texts('tbody .faint').join());
        }
        enter('outcome', ''); enter('order', 'calls');
        return [...seen, texts('.summary')[0].split('; ').slice(-2).join('; ')]";
    let expected = ["true", "0", "in.c:3:11", "in.c:5:11", "", "not vectorized; calls work"];
    assert_eq!(browse_in(&desk, probe), expected);
}
