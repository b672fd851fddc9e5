//! A loop's trip count in plain words, or what hid it.

mod formula;
mod hidden;

use gyre_ir::Int;
use gyre_ir::Signedness::Unsigned;
use gyre_loopinfo::Loop;
use gyre_scev::{ExitCount, Expr, Scev};

use crate::Origin;
use crate::names::InputNames;

/// How often a loop's body runs. A last test at the loop's start, which leaves it, is not counted.
#[derive(Clone, Debug, PartialEq, Eq, strum::AsRefStr)]
pub enum Trips {
    /// This number or formula.
    #[strum(serialize = "TripCount")]
    Exactly(String),
    /// This number or formula is a bound, and this hides the rest.
    #[strum(serialize = "MaxTripCount")]
    AtMost(String, String),
    /// No exit is ever taken.
    #[strum(serialize = "Endless")]
    Endless,
    /// This hides it.
    #[strum(serialize = "UnknownTripCount")]
    Unknown(String),
}

impl std::fmt::Display for Trips {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "runs {}", times(count)),
            Self::AtMost(bound, cause) => write!(f, "runs at most {}; {cause}", times(bound)),
            Self::Endless => f.write_str("never leaves, unless a call does"),
            Self::Unknown(cause) => write!(f, "trip count unknown: {cause}"),
        }
    }
}

/// How much [`Trips`] say, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    None,
    Bound,
    Exact,
}

fn times(count: &str) -> String {
    if count == "1" { "once".to_owned() } else { format!("{count} times") }
}

impl Trips {
    pub(crate) fn of(scev: &mut Scev, id: Loop, names: &InputNames) -> Self {
        let counts = scev.counts(id);
        let hidden = |scev: &mut Scev| hidden::cause(scev, id, &counts, names).to_string();
        match counts.total {
            ExitCount::Exactly(count) => Self::Exactly(
                spell(scev, id, count, names).unwrap_or("a computable number of".to_owned()),
            ),
            ExitCount::AtMost(count) => match spell(scev, id, count, names) {
                Some(bound) if !scev.as_constant(count).is_some_and(is_vast) => {
                    Self::AtMost(bound, hidden(scev))
                }
                _ => Self::Unknown(hidden(scev)),
            },
            ExitCount::Never => Self::Endless,
            ExitCount::Unknown => Self::Unknown(hidden(scev)),
        }
    }

    /// Those of a loop of the editor's function.
    pub fn of_loop(editor: &mut gyre_edit::Editor, id: Loop) -> Self {
        let names = InputNames::new(gyre_edit::Edit::function(editor));
        Self::of(&mut editor.scev(), id, &names)
    }

    pub(crate) fn precision(&self) -> Precision {
        match self {
            Self::Unknown(_) => Precision::None,
            Self::AtMost(..) => Precision::Bound,
            Self::Exactly(_) | Self::Endless => Precision::Exact,
        }
    }
}

/// Whether a bound says no more than the type of a counter does.
fn is_vast(bound: &Int) -> bool {
    bound.to_u64().is_none_or(|bound| bound >= 1 << 30)
}

fn spell(scev: &mut Scev, id: Loop, back_edges: Expr, names: &InputNames) -> Option<String> {
    let extra = u8::from(scev.view(id).tests_at_end());
    match scev.as_constant(back_edges) {
        Some(count) => Some((count.to_big(Unsigned) + extra).to_string()),
        // Beside a line of the source, a name from the IR would only puzzle.
        None => formula::spell(scev, back_edges, extra.into(), names).filter(|it| {
            !it.split(|character| " (-".contains(character))
                .any(|word| word.len() > 1 && word.starts_with('%'))
                || Origin::of(scev.view(id)).position.is_none()
        }),
    }
}
