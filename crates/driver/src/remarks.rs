//! Writes remarks as text, each with the source position of its loop.

use std::fmt::Write;

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function, Ident, Md, MdOperand, Name, Value};
use gyre_ir_text::Names;
use gyre_pass::{Culprit, Remark, Site, Verdict};

use crate::Settings;

pub(crate) struct RemarkWriter<'a> {
    settings: &'a Settings,
    input: Option<Input>,
}

/// The names in the input, and how many of each it had. Passes renumber what has no name.
struct Input {
    names: Names,
    blocks: usize,
    values: usize,
}

impl<'a> RemarkWriter<'a> {
    /// `None` if no remarks are wanted.
    pub(crate) fn new(settings: &'a Settings) -> Option<Self> {
        let is_wanted = settings.remarks_done.is_some() || settings.remarks_refused.is_some();
        is_wanted.then_some(Self { settings, input: None })
    }

    pub(crate) fn start(&mut self, function: &Function) {
        self.input = Some(Input {
            names: Names::new(function),
            blocks: function.block_capacity(),
            values: function.value_capacity(),
        });
    }

    pub(crate) fn write(&self, function: &Function, remark: &Remark, log: &mut String) {
        let filter = match remark.verdict {
            Verdict::Done => &self.settings.remarks_done,
            Verdict::Refused => &self.settings.remarks_refused,
        };
        if filter.as_ref().is_some_and(|filter| filter.is_match(remark.pass)) {
            let place =
                source_position(function, remark.site).unwrap_or("<unknown>:0:0".to_owned());
            let (name, header) =
                (function.global().name(), self.block(function, remark.site.header));
            let culprit = remark.site.culprit.map(|it| self.culprit(function, it));
            _ = writeln!(
                log,
                "remark: {place}: {}: @{name}, loop {header}: {}{}",
                remark.pass,
                remark.message,
                culprit.unwrap_or_default()
            );
        }
    }

    fn block(&self, function: &Function, block: Block) -> String {
        match &self.input {
            Some(input) if block.index() < input.blocks => input.names.block(block),
            _ => new_name(function, function.block_name(block)),
        }
    }

    fn value(&self, function: &Function, value: Value) -> String {
        match &self.input {
            Some(input)
                if value.index() < input.values || function.as_constant(value).is_some() =>
            {
                input.names.value(function, value)
            }
            _ => new_name(function, function.name(value)),
        }
    }

    fn culprit(&self, function: &Function, culprit: Culprit) -> String {
        let target = culprit.target.map(|it| format!(" {}", self.value(function, it)));
        let position =
            culprit.location.and_then(|it| position_of(function, it)).map(|it| format!(" at {it}"));
        format!(
            "{} in {}{}",
            target.unwrap_or_default(),
            self.block(function, culprit.block),
            position.unwrap_or_default()
        )
    }
}

/// The name of something that a pass made.
fn new_name(function: &Function, name: Option<Name>) -> String {
    name.map_or("<new>".to_owned(), |name| {
        format!("%{}", Ident::Named(function.name_text(name).into()))
    })
}

/// `file:line:column`, from the start of the range in the loop's metadata or else from its header.
fn source_position(function: &Function, site: Site) -> Option<String> {
    let metadata = site.metadata.and_then(|metadata| function.node(metadata));
    let listed =
        metadata.iter().flat_map(|node| node.operands()).skip(1).filter_map(MdOperand::as_node);
    listed.chain(site.location).find_map(|location| position_of(function, location))
}

fn position_of(function: &Function, location: Md) -> Option<String> {
    let field = |node: Md, label| match function.node(node)?.field(label)? {
        MdOperand::Literal(text) => Some(text.to_string()),
        MdOperand::String(text) => Some(String::from_utf8_lossy(text).into_owned()),
        _ => None,
    };
    let link = |node: Md, label| function.node(node)?.field(label)?.as_node();
    let file = field(link(link(location, "scope")?, "file")?, "filename")?;
    Some(format!(
        "{file}:{}:{}",
        field(location, "line")?,
        field(location, "column").unwrap_or("0".to_owned())
    ))
}
