//! A remark that stands by itself, and its forms as a line of text and as RON.

use std::fmt;

use gyre_ir::Function;
use gyre_pass::{CallRemark, Verdict};
use serde::{Deserialize, Serialize};

use crate::{Position, Symbol};

/// LLVM's three kinds of remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Kind {
    /// A pass made a change.
    Passed,
    /// A pass refused to.
    Missed,
    /// A fact about a loop, such as its trip count or that a pass has nothing to do there.
    Analysis,
}

impl From<Verdict> for Kind {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Done => Self::Passed,
            Verdict::Refused => Self::Missed,
            Verdict::Idle => Self::Analysis,
        }
    }
}

/// One remark. It displays as the line that `-pass-remarks` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Whether it tells of a change, a refusal or a fact.
    pub kind: Kind,
    /// The pass that made it.
    pub pass: String,
    /// A stable name for what it says, such as `HeaderTooLarge`.
    pub name: String,
    /// The function's symbol, still mangled.
    pub function: String,
    /// The header that the loop had in the input, such as `%for.cond`. A remark about a call has none.
    pub header: String,
    /// Where the loop was written.
    pub position: Option<Position>,
    /// Its sentence.
    pub message: String,
}

impl Record {
    /// The record of a remark about a call in `function`.
    pub fn of_call(function: &Function, remark: CallRemark) -> Self {
        let callee = function.module().global(remark.callee).name();
        Self {
            kind: remark.verdict.into(),
            pass: remark.pass.to_owned(),
            name: remark.name,
            function: Symbol::of(function).raw(),
            header: String::new(),
            position: remark.location.and_then(|location| Position::of(function, location)),
            message: format!("@{callee} is {}", remark.message),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pass, header, message, .. } = self;
        match &self.position {
            Some(position) => write!(f, "remark: {position}: ")?,
            None => f.write_str("remark: <unknown>:0:0: ")?,
        }
        let function = self
            .function
            .parse()
            .map_or_else(|_| self.function.as_str().into(), gyre_ir::Ident::Numbered);
        match header.is_empty() {
            true => write!(f, "{pass}: @{function}: {message}"),
            false => write!(f, "{pass}: @{function}, loop {header}: {message}"),
        }
    }
}

/// A RON list with one record to a line, which reads back as a `Vec<Record>`.
pub fn ron_records<'a>(records: impl Iterator<Item = &'a Record>) -> String {
    let style = ron::ser::PrettyConfig::new().depth_limit(1).new_line("\n");
    let records: Vec<_> = records.collect();
    ron::ser::to_string_pretty(&records, style).expect("a record is plain data") + "\n"
}
