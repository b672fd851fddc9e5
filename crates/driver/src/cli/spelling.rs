//! Rewrites `opt`'s spellings into those that `clap` reads.

use std::ffi::OsString;

use crate::{PipelineError, Suggestion, is_llvm_pass, known_passes};
use clap::Command;

/// A word that starts with a dash and is no flag.
#[derive(Debug, thiserror::Error)]
pub(super) enum UnknownFlag {
    #[error("unknown flag `{0}`{1}")]
    Mistyped(String, Suggestion),
    #[error("Gyre has no flag `{0}`. It lacks many of LLVM's; --help lists those that it has")]
    Lacked(String),
    #[error(transparent)]
    Pass(PipelineError),
}

impl UnknownFlag {
    /// `word` is the flag as it was written, and `name` is without its dashes and value.
    fn new(word: &str, name: &str, parser: &Command) -> Self {
        if is_llvm_pass(name) && !pass_flags().any(|pass| pass == name) {
            return Self::Pass(PipelineError::unknown_pass(name));
        }
        let flags = parser.get_arguments().filter_map(|arg| arg.get_long());
        match Suggestion::among(name, flags.chain(pass_flags().map(|it| it as &str))).0 {
            Some(flag) => Self::Mistyped(word.to_owned(), Suggestion(Some(format!("-{flag}")))),
            None => Self::Lacked(word.to_owned()),
        }
    }
}

/// The passes whose names are flags too.
fn pass_flags() -> impl Iterator<Item = &'static str> {
    known_passes().map(|pass| pass.name).filter(|name| !name.contains('<'))
}

/// Gives long flags two dashes and short ones one, and gathers flags such as `-loop-rotate`.
///
/// Returns the words for `parser`, and those passes in order.
pub(super) fn normalize(
    parser: &mut Command,
    mut words: impl Iterator<Item = OsString>,
) -> Result<(Vec<OsString>, Vec<String>), UnknownFlag> {
    parser.build();
    let (mut normal, mut passes) = (Vec::from_iter(words.next()), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let flag = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or_default();
        let name = flag.split('=').next().unwrap_or_default();
        let long = parser.get_arguments().find(|arg| arg.get_long() == Some(name));
        let short =
            parser.get_arguments().find(|arg| arg.get_short().is_some_and(|it| is_short(it, name)));
        if let Some(arg) = long.or(short) {
            let dashes = if long.is_some() { "--" } else { "-" };
            let has_both = text.starts_with("--");
            normal.push(if has_both == long.is_some() {
                word
            } else {
                format!("{dashes}{flag}").into()
            });
            let lacks_value = name == flag && (long.is_some() || flag.len() == 1);
            if lacks_value && arg.get_action().takes_values() && !arg.is_require_equals_set() {
                normal.extend(words.next());
            }
        } else if pass_flags().any(|pass| pass == flag) {
            passes.push(flag.to_owned());
        } else if flag.is_empty() {
            normal.push(word);
            normal.extend(words.by_ref().take(if text == "--" { usize::MAX } else { 0 }));
        } else {
            return Err(UnknownFlag::new(&text, name, parser));
        }
    }
    Ok((normal, passes))
}

/// Whether `name` is the short flag `letter`, alone or with its value as in `-O2` and `-j4`.
fn is_short(letter: char, name: &str) -> bool {
    name.strip_prefix(letter).is_some_and(|value| match letter {
        'O' => value.len() <= 1,
        'j' => value.bytes().all(|byte| byte.is_ascii_digit()),
        _ => value.is_empty(),
    })
}
