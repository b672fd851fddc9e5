//! Reads and writes `!llvm.loop` nodes.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Constant, Function, Int, Md, MdKind, MdNode, MdOperand};
use gyre_loopinfo::{Loop, LoopView, loop_property};

use crate::profile::ESTIMATE;

const UNROLL: &str = "llvm.loop.unroll.";
const DISABLE: &str = "llvm.loop.unroll.disable";
const FOLLOWUP_ALL: &str = "llvm.loop.unroll.followup_all";

/// What a loop's metadata asks of unrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pragma {
    /// Nothing.
    Absent,
    /// To leave it alone: `unroll.disable`, a count of one, or `disable_nonforced` by itself.
    Disable,
    /// `unroll.enable`
    Enable,
    /// `unroll.full`
    Full,
    /// `unroll.count`
    Count(u64),
    /// Nothing yet: another transform is to have the loop first, as it is.
    Deferred(Pending),
}

/// A transform that loop metadata asks for, and that has not been done.
///
/// It comes before unrolling, and its follow-up attributes say how its result is to be unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Pending {
    /// `vectorize.enable`, or a `vectorize.width` or `interleave.count` above one.
    #[strum(to_string = "vectorization")]
    Vectorize,
    /// `distribute.enable`
    #[strum(to_string = "distribution")]
    Distribute,
    /// `unroll_and_jam.enable` or `unroll_and_jam.count`, on the loop or the one around it.
    #[strum(to_string = "unroll-and-jam")]
    UnrollAndJam,
}

impl Pending {
    fn of(view: LoopView) -> Option<Self> {
        let parent = view.forest.parent(view.id).map(|id| LoopView { id, ..view });
        let has_hints = has_hints(view);
        if has_hints && is_set(view, "llvm.loop.distribute.enable") {
            Some(Self::Distribute)
        } else if has_hints && asks_to_vectorize(view) {
            Some(Self::Vectorize)
        } else if has_hints && asks_to_jam(view) || parent.is_some_and(asks_to_jam) {
            Some(Self::UnrollAndJam)
        } else {
            None
        }
    }
}

/// Whether the loop has a property besides `mustprogress`. Few have, and this saves looking for each.
fn has_hints(view: LoopView) -> bool {
    let Some(list) = view.metadata().and_then(|it| view.function.node(it)) else { return false };
    let mut nodes =
        list.operands().iter().skip(1).filter_map(|it| view.function.node(it.as_node()?));
    nodes.any(|node| node.tag().is_some_and(|tag| tag != b"llvm.loop.mustprogress"))
}

fn asks_to_vectorize(view: LoopView) -> bool {
    let width = integer_property(view, "llvm.loop.vectorize.width");
    let interleaving = integer_property(view, "llvm.loop.interleave.count");
    let is_asked = match integer_property(view, "llvm.loop.vectorize.enable") {
        Some(enable) => enable != 0 && (width, interleaving) != (Some(1), Some(1)),
        None => width > Some(1) || interleaving > Some(1),
    };
    is_asked && !is_set(view, "llvm.loop.isvectorized")
}

fn asks_to_jam(view: LoopView) -> bool {
    is_set(view, "llvm.loop.unroll_and_jam.enable")
        || integer_property(view, "llvm.loop.unroll_and_jam.count") > Some(1)
}

/// Whether the loop has this property, with no argument or one that is not zero.
fn is_set(view: LoopView, name: &str) -> bool {
    view.property(name).is_some_and(|property| argument(&property) != Some(0))
}

impl Pragma {
    /// The pragma of a loop. Of several, the most specific counts.
    pub fn of(view: LoopView) -> Self {
        let properties = Properties::of(view);
        let nodes = properties.0.iter().filter_map(|it| view.function.node(it.as_node()?));
        let ranked = nodes.filter_map(|node| {
            let name = node.tag()?.strip_prefix(b"llvm.loop.")?;
            match (name, argument(&node)) {
                (b"unroll.count", Some(1)) => Some((4, Self::Disable)),
                (_, Some(0)) => None,
                (b"unroll.disable", _) => Some((4, Self::Disable)),
                (b"unroll.count", count) => Some((3, Self::Count(count?))),
                (b"unroll.full", _) => Some((2, Self::Full)),
                (b"unroll.enable", _) => Some((1, Self::Enable)),
                (b"disable_nonforced", _) => Some((0, Self::Disable)),
                _ => None,
            }
        });
        let own = ranked.max_by_key(|it| it.0).map(|it| it.1);
        own.or_else(|| Pending::of(view).map(Self::Deferred)).unwrap_or(Self::Absent)
    }
}

fn argument(property: &MdNode) -> Option<u64> {
    property.operands().get(1)?.as_int()?.to_u64()
}

/// The number in a property such as `!{!"llvm.loop.peeled.count", i32 2}`.
pub fn integer_property(view: LoopView, name: &str) -> Option<u64> {
    argument(&*view.property(name)?)
}

/// The contents of an `!llvm.loop` node: source locations, and properties that start with a name.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<MdOperand>);

impl Properties {
    /// Those of a loop.
    pub fn of(view: LoopView) -> Self {
        Self::in_node(view.function, view.metadata())
    }

    fn in_node(function: &Function, node: Option<Md>) -> Self {
        let node = node.and_then(|node| function.node(node));
        Self(node.iter().flat_map(|node| node.operands().iter().skip(1)).cloned().collect())
    }

    /// Those for a loop that came of unrolling the loop with `metadata`.
    ///
    /// They are what `followup` and `followup_all` list, if either is there. Otherwise they are
    /// the old ones, with further unrolling turned off.
    pub fn after_unrolling(editor: &mut Editor, metadata: Option<Md>, followup: &str) -> Self {
        let function = editor.function();
        let old = Self::in_node(function, metadata);
        let lists = [FOLLOWUP_ALL, followup].map(|name| loop_property(function, metadata?, name));
        if lists.iter().all(Option::is_none) {
            return old.without(function, ESTIMATE).not_to_unroll(editor);
        }
        let mut new = old.without(function, "");
        new.0.extend(lists.iter().flatten().flat_map(|list| &list.operands()[1..]).cloned());
        new
    }

    /// These, marked so that no later run unrolls or peels the loop.
    pub fn not_to_unroll(self, editor: &mut Editor) -> Self {
        self.without(editor.function(), UNROLL).with(editor, DISABLE, None)
    }

    /// These, with `name` set to `value`.
    pub fn with(self, editor: &mut Editor, name: &str, value: Option<u32>) -> Self {
        let mut operands = vec![MdOperand::String(name.as_bytes().into())];
        operands
            .extend(value.map(|it| MdOperand::Constant(Constant::int(Int::new(32, it.into())))));
        let mut new = self.without(editor.function(), name);
        new.0.push(MdOperand::Node(
            editor.add_node(|_| MdNode::Tuple { distinct: false, operands }),
        ));
        new
    }

    /// These, without the estimated trip count. The branch weights then speak for the loop.
    pub fn without_estimate(self, function: &Function) -> Self {
        self.without(function, ESTIMATE)
    }

    /// These, without those whose names start with `prefix`.
    pub fn without(mut self, function: &Function, prefix: &str) -> Self {
        let is_named =
            |node: &MdNode| node.tag().is_some_and(|it| it.starts_with(prefix.as_bytes()));
        self.0.retain(|it| {
            !it.as_node().and_then(|it| function.node(it)).is_some_and(|it| is_named(&it))
        });
        self
    }

    /// Makes them the metadata of a loop.
    pub fn attach(self, editor: &mut Editor, id: Loop) {
        let latches: Vec<_> = editor.view(id).back_edges().map(|edge| edge.from).collect();
        let node = editor.add_node(|own| {
            let operands = [MdOperand::Node(own)].into_iter().chain(self.0).collect();
            MdNode::Tuple { distinct: true, operands }
        });
        for latch in latches {
            editor.set_attachment(editor.function().terminator(latch), MdKind::Loop, Some(node));
        }
    }
}
