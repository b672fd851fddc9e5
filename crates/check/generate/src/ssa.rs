//! Turns variables into phis, sharing no code with the passes under test.
//!
//! Every block that needs a variable's value on entry gets a phi. Those that merge only one value
//! are then replaced by it, until none is left.

use std::collections::BTreeMap;

use crate::graph::{BlockId, Graph, VariableId};
use crate::program::Form;

#[derive(Default)]
pub(crate) struct Phis {
    /// The inputs of each phi, in the order of its block's predecessors.
    inputs: BTreeMap<(BlockId, VariableId), Vec<String>>,
    replacements: BTreeMap<String, String>,
}

impl Phis {
    pub(crate) fn place(graph: &Graph) -> Self {
        let mut phis = Self::default();
        let mut pending = graph.live_in.clone();
        while let Some((block, variable)) = pending.pop() {
            if phis.inputs.contains_key(&(block, variable)) {
                continue;
            }
            let inputs = graph.blocks[block.0].predecessors.iter().map(|&from| {
                graph.blocks[from.0].assigned.get(&variable).cloned().unwrap_or_else(|| {
                    pending.push((from, variable));
                    graph.phi_name(from, variable)
                })
            });
            phis.inputs.insert((block, variable), inputs.collect());
        }
        while phis.replace_trivial(graph) {}
        phis
    }

    /// Returns whether it replaced any.
    fn replace_trivial(&mut self, graph: &Graph) -> bool {
        let before = self.inputs.len();
        self.inputs.retain(|&(block, variable), inputs| {
            let name = graph.phi_name(block, variable);
            let resolved = inputs.iter().map(|input| resolve(&self.replacements, input));
            let mut others = resolved.filter(|&input| input != name);
            // Only unreachable blocks have no other input.
            let only = others.next().unwrap_or("poison").to_owned();
            let is_kept = others.any(|other| other != only)
                || graph.form == Form::Redundant && inputs.len() > 1;
            if !is_kept {
                self.replacements.insert(name, only);
            }
            is_kept
        });
        self.inputs.len() < before
    }

    pub(crate) fn lines(&self, graph: &Graph, block: BlockId) -> impl Iterator<Item = String> {
        let own = self.inputs.range((block, VariableId(0))..=(block, VariableId(usize::MAX)));
        own.map(move |(&(_, variable), inputs)| {
            let pairs = inputs.iter().zip(&graph.blocks[block.0].predecessors);
            let pairs: Vec<_> = pairs
                .map(|(input, from)| format!("[ {input}, %{} ]", graph.blocks[from.0].label))
                .collect();
            let (name, ty) = (graph.phi_name(block, variable), &graph.variables[variable.0].ty);
            format!("{name} = phi {ty} {}", pairs.join(", "))
        })
    }

    /// The line without the names of replaced phis.
    pub(crate) fn substitute(&self, line: &str) -> String {
        let ends_word = [' ', ',', ')'];
        let mut result = String::new();
        for piece in line.split_inclusive(ends_word) {
            let word = piece.trim_end_matches(ends_word);
            result.extend([resolve(&self.replacements, word), &piece[word.len()..]]);
        }
        result
    }
}

fn resolve<'a>(replacements: &'a BTreeMap<String, String>, mut name: &'a str) -> &'a str {
    while let Some(next) = replacements.get(name) {
        name = next;
    }
    name
}
