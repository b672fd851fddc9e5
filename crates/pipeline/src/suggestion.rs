//! What to say of a name that Gyre does not know.

use std::fmt;

/// The first column of `opt-22 --print-passes`, without analyses, parameters and machine passes.
const LLVM_PASSES: &str = include_str!("llvm-passes.txt");

/// Whether LLVM 22 has a pass of this name. Any parameters are ignored.
pub fn is_llvm_pass(name: &str) -> bool {
    let name = name.split('<').next().unwrap_or_default();
    LLVM_PASSES.split_whitespace().any(|pass| pass == name)
}

/// The known name of which another is likely a typing mistake, if any. It displays as the end of a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Suggestion(pub Option<String>);

impl Suggestion {
    /// The nearest of `known`, if that is one edit from a short `name`, or two from a longer one.
    pub fn among<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let most_edits = if name.len() < 8 { 1 } else { 2 };
        let near = known.filter(|it| it.len().abs_diff(name.len()) <= most_edits);
        let nearest = near.map(|it| (strsim::osa_distance(name, it), it)).min();
        Self(nearest.filter(|it| it.0 <= most_edits).map(|it| it.1.to_owned()))
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(name) => write!(f, "; the nearest known one is `{name}`"),
            None => Ok(()),
        }
    }
}
