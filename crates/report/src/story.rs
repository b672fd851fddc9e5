//! All that happened to the loops of one function.

use gyre_ir::GlobalId;

use crate::camera::BeforeAndAfter;
use crate::source::Excerpt;
use crate::{Interest, Kind, Origin, Outcome, Position, Record, Sources, Symbol, Trips};

/// What became of one function's loops. It displays as `--explain=all` prints it.
#[derive(Clone, Debug)]
pub struct FunctionStory {
    /// The function.
    pub id: GlobalId,
    /// Its name.
    pub symbol: Symbol,
    /// Its name as a heading, in the words of the source if there is debug information.
    pub title: String,
    /// Whether it was written in a system header, a standard library or a registry's crate.
    pub is_in_library: bool,
    /// Whether it is `optnone`, so that no pass ran.
    pub is_skipped: bool,
    /// How many of its cycles have several entries, and so are no loops.
    pub irreducible_cycles: usize,
    /// Its loops, each before those inside it.
    pub loops: Vec<LoopStory>,
    /// Every remark, in the order in which they were made.
    pub records: Vec<Record>,
}

/// What became of one loop. Its copies and its remainder count as the same loop.
#[derive(Clone, Debug)]
pub struct LoopStory {
    /// The header that it had when it was first seen, such as `%for.cond`.
    pub header: String,
    /// Where it was written.
    pub origin: Origin,
    /// One for an outermost loop.
    pub depth: u32,
    /// How often it runs.
    pub trips: Trips,
    /// The pass whose change made that exactly known, if it was not before.
    pub counted_after: Option<&'static str>,
    /// What each pass did, and each refusal that still held when its pass last looked.
    pub events: Vec<Event>,
    /// How many loops are left of it.
    pub survivors: usize,
    /// The state in which they are left.
    pub outcome: Outcome,
    /// The line that the outcome's obstacle blames, and the marks under it.
    pub(crate) blamed_line: Option<[String; 2]>,
    /// Its own lines, for the web page.
    pub(crate) source: Option<Excerpt>,
    /// How the last of them went.
    pub(crate) removal: Removal,
    pub(crate) comparison: Option<BeforeAndAfter>,
}

/// How a loop ceased to be one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Removal {
    /// This pass did it, and has said how.
    Told(&'static str),
    /// This loop pass changed it so that no back edge was left.
    NeverRepeats(&'static str),
    /// This function pass dropped an edge into it or around it.
    CutOff(&'static str),
    /// It vanished while a pass worked on another loop.
    #[default]
    Aside,
}

/// Something that a pass said of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The pass.
    pub pass: &'static str,
    /// Whether it is a change, a refusal, or that there was nothing to do.
    pub kind: Kind,
    /// The stable name of the decision, such as `HeaderTooLarge`.
    pub name: String,
    /// Its sentence.
    pub message: String,
    /// The change to the source or the flags that would remove a refusal.
    pub advice: Option<String>,
    /// The line of the user's that it blames.
    pub position: Option<Position>,
    /// How often the change was made, to the loop or to its copies.
    pub times: usize,
    /// Whether it is only about a slow path, or a copy for when the inner loops do not run.
    pub is_aside: bool,
    /// Whether what it blames was written in a library.
    pub(crate) blames_library: bool,
}

impl LoopStory {
    /// Its source position if there is one, and else its header.
    pub fn place(&self) -> String {
        let Origin { position: Some(position), call, in_library } = &self.origin else {
            return self.header.clone();
        };
        let library = in_library.iter().map(|it| format!(", in {}", it.0));
        let call = call.iter().map(|it| format!(", inlined at {}", it.brief()));
        [format!("at {position}")].into_iter().chain(library).chain(call).collect()
    }

    /// What it has become, what remains in it, and that no loop is left if none is.
    pub fn summary(&self) -> String {
        let mut clauses = self.outcome.clauses(&self.events);
        if self.survivors == 0 && !self.outcome.is_reordered_with_parent {
            clauses.extend(if clauses.is_empty() {
                self.fate()
            } else {
                Some("no loop is left".to_owned())
            });
        }
        clauses.join("; ")
    }

    /// Whether it is the user's, or is a library's that runs on behalf of one of the user's lines.
    pub(crate) fn concerns_user(&self) -> bool {
        let never_repeated = self.survivors == 0 && self.outcome.clauses(&self.events).is_empty();
        let is_foreign = self.origin.position.as_ref().is_some_and(Position::is_in_library);
        !(is_foreign || self.origin.in_library.is_some() && never_repeated)
    }

    /// The shortest form of [`Self::place`].
    #[cfg(feature = "html")]
    pub(crate) fn brief_place(&self) -> String {
        self.origin.position.as_ref().map_or_else(|| self.header.clone(), Position::brief)
    }

    /// Takes the lines that will be shown of it.
    pub(crate) fn quote(&mut self, sources: &Sources, interest: Interest) {
        let blamed = self.outcome.obstacle.as_ref().and_then(|it| it.position.as_ref());
        let blamed = blamed.or(self.outcome.checks.iter().flatten().next());
        self.blamed_line =
            blamed.filter(|_| interest >= Interest::Counts).and_then(|it| sources.underlined(it));
        let own = self.origin.position.as_ref().filter(|_| interest == Interest::Pictures);
        self.source = own.and_then(|it| sources.block(it));
    }

    /// A sentence on its trip count.
    pub fn count(&self) -> String {
        let since = self.counted_after.map(|pass| format!(" (known after {pass})"));
        format!("{}{}", self.trips, since.unwrap_or_default())
    }

    /// What is left of it, unless that is one loop.
    pub fn fate(&self) -> Option<String> {
        match self.survivors {
            0 => Some(format!("no loop is left{}", self.removal.reason())),
            1 => None,
            count => Some(format!("{count} loops are left")),
        }
    }
}

impl Removal {
    /// The end of a sentence which says that the loop is gone.
    fn reason(self) -> String {
        match self {
            Self::Told(pass) => format!(": {pass} removed it"),
            Self::NeverRepeats(pass) => {
                format!(": {pass} removed it, since it no longer needs to repeat")
            }
            Self::CutOff(pass) => {
                format!(": {pass} removed it, since it is never entered or never repeats")
            }
            Self::Aside => ": it went with a change to another loop".to_owned(),
        }
    }
}

/// The two parts of a sentence such as `instructions hoisted: 3`.
pub(crate) fn tally(message: &str) -> Option<(&str, u64)> {
    let (subject, count) = message.rsplit_once(": ")?;
    Some((subject, count.parse().ok()?))
}

impl Event {
    /// What is counted and how often, if this is a change that is a [`tally`].
    pub(crate) fn tally(&self) -> Option<(&str, u64)> {
        tally(&self.message).filter(|_| self.kind == Kind::Passed)
    }

    /// Its sentence, with its advice or with how often the change was made.
    pub fn sentence(&self) -> String {
        match (&self.advice, self.times) {
            (Some(advice), _) => format!("{}; {advice}", self.message),
            (None, 1) => self.message.clone(),
            (None, times) => format!("{} ({times} times)", self.message),
        }
    }
}
