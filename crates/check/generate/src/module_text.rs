//! A module under construction: its declarations, definitions and metadata.

use std::collections::BTreeSet;

use crate::graph::Graph;
use crate::program::{Target, Width};

/// How many source lines a function with debug information has.
const LINES: usize = 3;

#[derive(Default)]
pub(crate) struct ModuleText {
    globals: BTreeSet<String>,
    definitions: String,
    metadata: Vec<String>,
    /// The `DIFile` and the `DICompileUnit`, once a function has debug information.
    unit: Option<(String, String)>,
}

impl ModuleText {
    /// Adds the line of a variable or a declaration, unless it is there.
    pub(crate) fn declare(&mut self, line: String) {
        self.globals.insert(line);
    }

    pub(crate) fn define(&mut self, header: &str, body: &Graph) {
        self.definitions += &format!("{header} {{\n{body}}}\n");
    }

    /// Adds a node, which is given its own name, and returns that name.
    pub(crate) fn node(&mut self, text: impl FnOnce(&str) -> String) -> String {
        let name = format!("!{}", self.metadata.len());
        self.metadata.push(text(&name));
        name
    }

    /// Gives each instruction a location, and `%c` a debug record. Returns the `DISubprogram`.
    pub(crate) fn describe(&mut self, name: &str, body: &mut Graph, width: Width) -> String {
        let (file, unit) = self.compile_unit();
        let ty = self.node(|_| "!DISubroutineType(types: !{null})".into());
        let subprogram = self.node(|_| {
            format!(
                "distinct !DISubprogram(name: \"{name}\", file: {file}, line: 1, type: {ty}, \
                 spFlags: DISPFlagDefinition, unit: {unit})"
            )
        });
        let locations: Vec<String> = (1..=LINES)
            .map(|line| self.node(|_| format!("!DILocation(line: {line}, scope: {subprogram})")))
            .collect();
        let lines = body.blocks.iter_mut().flat_map(|block| &mut block.lines);
        for (line, location) in lines.zip(locations.iter().cycle()) {
            *line += &format!(", !dbg {location}");
        }
        let variable = self.node(|_| format!("!DILocalVariable(name: \"c\", scope: {subprogram})"));
        body.prepend([format!(
            "#dbg_value({width} %c, {variable}, !DIExpression(), {})",
            locations[0]
        )]);
        subprogram
    }

    fn compile_unit(&mut self) -> (String, String) {
        if let Some(known) = &self.unit {
            return known.clone();
        }
        let file = self.node(|_| "!DIFile(filename: \"f.c\", directory: \".\")".into());
        let unit = self.node(|_| {
            format!(
                "distinct !DICompileUnit(language: DW_LANG_C11, file: {file}, \
                 emissionKind: FullDebug)"
            )
        });
        self.unit.insert((file, unit)).clone()
    }

    pub(crate) fn render(mut self, target: Target) -> String {
        let mut text = String::from(header(target));
        text.extend(self.globals.iter().map(|global| format!("{global}\n")));
        text += &self.definitions;
        if let Some((_, unit)) = self.unit.take() {
            let version = self.node(|_| "!{i32 2, !\"Debug Info Version\", i32 3}".into());
            text += &format!("!llvm.dbg.cu = !{{{unit}}}\n!llvm.module.flags = !{{{version}}}\n");
        }
        for (index, node) in self.metadata.iter().enumerate() {
            text += &format!("!{index} = {node}\n");
        }
        text
    }
}

fn header(target: Target) -> &'static str {
    match target {
        Target::Native64 => "target datalayout = \"e-i64:64-n8:16:32:64\"\n",
        Target::X86_64 => {
            "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-\
             f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n"
        }
        Target::Native32 => "target datalayout = \"e-p:32:32-n8:16:32\"\n",
        Target::Unstated => "",
    }
}
