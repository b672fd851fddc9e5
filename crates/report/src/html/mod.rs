//! The page of `--report`: one file that needs nothing else.
//!
//! The data is JSON, which the script turns into text nodes, so no name from the input is ever read
//! as markup. Each loop's pictures have an element of their own, which is parsed when it is shown.

mod layout;

use std::fmt::Write;

use serde::Serialize;
use serde_json::json;

pub(crate) use layout::Drawing;

use crate::{FunctionStory, LoopStory};

/// The page for the functions of the module called `title`.
pub fn html_page(title: &str, functions: &[FunctionStory]) -> String {
    let (head, tail) =
        include_str!("page.html").split_once("<!-- data -->").expect("it has the mark");
    let mut page = head.replace("/* page.css */", include_str!("page.css"));
    let functions = functions.iter().filter(|function| !function.loops.is_empty());
    let index = functions.clone().map(|function| {
        json!({
            "name": function.symbol.readable(),
            "symbol": function.symbol.raw(),
            "skipped": function.is_skipped,
            "loops": function.loops.iter().map(row).collect::<Vec<_>>(),
        })
    });
    embed("index", &json!({ "title": title, "functions": index.collect::<Vec<_>>() }), &mut page);
    for (number, story) in functions.flat_map(|function| &function.loops).enumerate() {
        embed(&format!("pictures-{number}"), &story.comparison, &mut page);
    }
    page + &tail.replace("/* page.js */", include_str!("page.js"))
}

fn row(story: &LoopStory) -> serde_json::Value {
    let events = story
        .events
        .iter()
        .map(|it| json!({ "kind": it.kind, "pass": it.pass, "text": it.sentence() }));
    json!({
        "place": story.place(),
        "brief": story.brief_place(),
        "depth": story.depth,
        "count": story.count(),
        "fate": story.fate(),
        "events": events.collect::<Vec<_>>(),
    })
}

fn embed(id: &str, data: &impl Serialize, page: &mut String) {
    // Only a `<` could end the element, and in JSON one can only stand in a string.
    let json = serde_json::to_string(data).expect("it is plain data").replace('<', "\\u003c");
    _ = writeln!(page, r#"<script type="application/json" id="{id}">{json}</script>"#);
}
