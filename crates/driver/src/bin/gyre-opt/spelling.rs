//! Rewrites `opt`'s spellings into those that `clap` reads.

use std::ffi::OsString;

use clap::Command;
use gyre::{PassKind, known_passes, nearest};

/// A word that starts with a dash and is no flag.
#[derive(Debug, thiserror::Error)]
#[error("unknown flag `{flag}`; the nearest known one is `-{nearest}`")]
pub(crate) struct UnknownFlag {
    flag: String,
    nearest: String,
}

/// Gives long flags two dashes and short ones one, and gathers flags such as `-loop-rotate`.
///
/// Returns the words for `parser`, and those passes in order.
pub(crate) fn normalize(
    parser: &mut Command,
    mut words: impl Iterator<Item = OsString>,
) -> Result<(Vec<OsString>, Vec<String>), UnknownFlag> {
    parser.build();
    let (mut normal, mut passes) = (Vec::from_iter(words.next()), Vec::new());
    let pass_flags = || {
        known_passes()
            .filter(|it| it.1 != PassKind::Inspection || !it.0.contains('<'))
            .map(|it| it.0)
    };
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
            let known = parser
                .get_arguments()
                .filter_map(|arg| arg.get_long())
                .chain(pass_flags().map(|it| it as &str));
            return Err(UnknownFlag { nearest: nearest(name, known).to_owned(), flag: text });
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
