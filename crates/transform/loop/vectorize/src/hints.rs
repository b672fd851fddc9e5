//! What a loop's metadata and the flags ask for, and the marks that vectorizing leaves.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Inst, Md, MdKind};
use gyre_loop_copy::{Properties, integer_property};
use gyre_loopinfo::{Loop, LoopView};

use crate::{LoopVectorize, Refusal};

const VECTORIZED: &str = "llvm.loop.isvectorized";
pub(crate) const MOST_LANES: u32 = 64;
const MOST_PARTS: u32 = 16;

/// The properties that ask for something which the pass does not do.
const UNSUPPORTED: [&str; 5] = [
    "llvm.loop.vectorize.scalable.enable",
    "llvm.loop.vectorize.predicate.enable",
    "llvm.loop.vectorize.followup_all",
    "llvm.loop.vectorize.followup_vectorized",
    "llvm.loop.vectorize.followup_epilogue",
];

/// What is asked of one loop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub(crate) lanes: Option<u32>,
    pub(crate) parts: Option<u32>,
    /// Whether it is to be vectorized whatever that costs.
    pub(crate) is_forced: bool,
    /// The access groups whose accesses do not depend on those of other iterations.
    parallel_groups: Vec<Md>,
    /// The requests that cannot be met.
    pub(crate) ignored: Vec<String>,
}

impl Hints {
    /// No hints, but that the cost may not matter.
    pub(crate) fn forcing(is_forced: bool) -> Self {
        Self { is_forced, ..Self::default() }
    }

    pub(crate) fn of(view: LoopView, options: &LoopVectorize) -> Result<Self, Refusal> {
        let mut hints = Self::default();
        let has_hints = has_hints(view);
        let number = |name: &str| if has_hints { integer_property(view, name) } else { None };
        if has_hints && view.is_slow_path() || number(VECTORIZED) > Some(0) {
            return Err(Refusal::Finished);
        }
        let enable = number("llvm.loop.vectorize.enable");
        let (lanes, parts) =
            (number("llvm.loop.vectorize.width"), number("llvm.loop.interleave.count"));
        let is_asked = enable > Some(0) || lanes > Some(1) || parts > Some(1);
        let is_off =
            has_hints && !is_asked && view.property("llvm.loop.disable_nonforced").is_some();
        hints.lanes = hints.valid("width", lanes.or(options.width.map(u64::from)), MOST_LANES);
        hints.parts = hints.valid(
            "interleave count",
            parts.or(options.interleave.map(u64::from)),
            MOST_PARTS,
        );
        if is_off || enable == Some(0) || hints.lanes == Some(1) && hints.parts <= Some(1) {
            return Err(Refusal::Disabled);
        } else if !is_asked && (options.needs_pragma || !options.is_enabled) {
            return Err(Refusal::NotForced);
        }
        hints.is_forced = is_asked || hints.lanes.is_some();
        if has_hints {
            let is_set = |name: &&str| view.property(name).is_some() && number(name) != Some(0);
            hints.ignored.extend(UNSUPPORTED.into_iter().filter(is_set).map(str::to_owned));
            let listed = view.property("llvm.loop.parallel_accesses");
            let groups = listed.iter().flat_map(|it| it.operands()).filter_map(|it| it.as_node());
            hints.parallel_groups.extend(groups);
        }
        Ok(hints)
    }

    fn valid(&mut self, what: &str, asked: Option<u64>, most: u32) -> Option<u32> {
        let asked = asked.filter(|&it| it > 0)?;
        let valid = u32::try_from(asked).ok().filter(|it| it.is_power_of_two() && *it <= most);
        if valid.is_none() {
            self.ignored
                .push(format!("a {what} of {asked}, which is no power of two up to {most}"));
        }
        valid
    }

    /// Whether the loop promises that this access meets no other such access across iterations.
    pub(crate) fn is_parallel(&self, view: LoopView, access: Inst) -> bool {
        let Some(groups) = view.function.attachment(access, MdKind::AccessGroup) else {
            return false;
        };
        let is_listed = |group: Md| self.parallel_groups.contains(&group);
        let list = view.function.node(groups);
        is_listed(groups)
            || list
                .iter()
                .flat_map(|it| it.operands())
                .any(|it| it.as_node().is_some_and(is_listed))
    }
}

/// Whether the loop has a property besides `mustprogress`. Few have, and this saves looking for each.
fn has_hints(view: LoopView) -> bool {
    let Some(list) = view.metadata().and_then(|it| view.function.node(it)) else { return false };
    let mut nodes =
        list.operands().iter().skip(1).filter_map(|it| view.function.node(it.as_node()?));
    nodes.any(|node| node.tag().is_some_and(|tag| tag != b"llvm.loop.mustprogress"))
}

/// What later unrolling may do to a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unrolling {
    Never,
    /// Only what needs no remainder.
    ByConstantCount,
    Freely,
}

/// Gives a loop these properties, and marks it so that it is not vectorized again.
pub(crate) fn mark(editor: &mut Editor, id: Loop, properties: Properties, unrolling: Unrolling) {
    let properties = properties.with(editor, VECTORIZED, Some(1));
    let properties = match unrolling {
        Unrolling::Never => properties.not_to_unroll(editor),
        Unrolling::ByConstantCount => {
            properties.with(editor, "llvm.loop.unroll.runtime.disable", None)
        }
        Unrolling::Freely => properties,
    };
    properties.without_estimate(editor.function()).attach(editor, id);
}
