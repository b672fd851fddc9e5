//! The page of `--report`: one file that needs nothing else.
//!
//! The data is JSON, which the script turns into text nodes, so no name from the input is ever read
//! as markup. Each loop's pictures have an element of their own, which is parsed when it is shown.

mod layout;

use std::collections::HashMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::json;

pub(crate) use layout::Drawing;

use crate::{FunctionStory, Kind, LoopStory};

/// Past this, the largest pictures are left out, so that the page of any module opens quickly.
const MOST_BYTES: usize = 8_000_000;

/// The page for the functions of the module called `title`.
pub fn html_page(title: &str, functions: &[FunctionStory]) -> String {
    let (head, tail) =
        include_str!("page.html").split_once("<!-- data -->").expect("it has the mark");
    let mut page = head.replace("/* page.css */", include_str!("page.css"));
    let functions = functions.iter().filter(|function| !function.loops.is_empty());
    let mut shared = Shared::default();
    let index = functions.clone().map(|function| {
        json!({
            "name": function.title,
            "symbol": function.symbol.raw(),
            "skipped": function.is_skipped,
            "loops": function.loops.iter().map(|it| row(it, &mut shared)).collect::<Vec<_>>(),
        })
    });
    let index: Vec<_> = index.collect();
    let index = json!({ "title": title, "functions": index, "shared": shared.values });
    embed("index", &as_json(&index), &mut page);
    let stories = functions.flat_map(|function| &function.loops);
    let mut pictures: Vec<_> =
        stories.map(|story| as_json(&story.comparison)).enumerate().collect();
    pictures.sort_by_key(|it| it.1.len());
    for (number, json) in pictures {
        if page.len() + json.len() <= MOST_BYTES {
            embed(&format!("pictures-{number}"), &json, &mut page);
        }
    }
    page + &tail.replace("/* page.js */", include_str!("page.js"))
}

/// What many loops have in common, such as the source of an inlined one, is written once.
#[derive(Default)]
struct Shared {
    values: Vec<serde_json::Value>,
    places: HashMap<serde_json::Value, usize>,
}

impl Shared {
    fn place(&mut self, value: serde_json::Value) -> usize {
        *self.places.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

fn row(story: &LoopStory, shared: &mut Shared) -> serde_json::Value {
    let said = story.events.iter().filter(|it| it.kind != Kind::Analysis);
    let events = said.map(|it| json!({ "kind": it.kind, "pass": it.pass, "text": it.sentence() }));
    let events: Vec<_> = events.map(|it| shared.place(it)).collect();
    let outcome = &story.outcome;
    json!({
        "place": story.place(),
        "brief": story.brief_place(),
        "depth": story.depth,
        "count": story.count(),
        "fate": story.fate(),
        "summary": story.summary(),
        "obstacle": outcome.obstacle.as_ref().map(|it| &it.message),
        "advice": outcome.obstacle.as_ref().map(|it| &it.advice),
        "blamed": story.blamed_line,
        "source": shared.place(json!(story.source)),
        "vectors": outcome.vectors,
        "checks": outcome.checks.len(),
        "calls": outcome.calls.len(),
        "events": events,
    })
}

/// Only a `<` could end the element that holds it, and in JSON one can only stand in a string.
fn as_json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data").replace('<', "\\u003c")
}

fn embed(id: &str, json: &str, page: &mut String) {
    _ = writeln!(page, r#"<script type="application/json" id="{id}">{json}</script>"#);
}
