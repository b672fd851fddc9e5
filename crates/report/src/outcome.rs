//! What a user wants to know of a loop: what it has become, what still costs time in it, and the one
//! thing in the way of more.

use std::collections::HashSet;

use gyre_cost::is_real_call;
use gyre_ir::{Function, Inst};
use gyre_loopinfo::LoopView;
use gyre_range_checks::checks_in;
use serde::Serialize;

use crate::names::symbol;
use crate::{Event, Kind, Position};

/// The passes after which a loop's inner loops are only the fallback of a new nest.
const REORDERING: [&str; 3] = ["loop-nest", "loop-interchange", "loop-unroll-and-jam"];
/// The passes whose changes only prepare a loop for others.
pub(crate) const PREPARING: [&str; 6] =
    ["loop-simplify", "lcssa", "loop-rotate", "licm", "indvars", "simple-loop-unswitch"];
/// The changes that a loop's remainder gets once the loop itself is vectorized or reordered.
const COPYING: [&str; 3] = ["loop-unroll", "loop-unroll-full", "loop-peel"];
/// The refusals that only say again which calls remain.
const CALLS: [&str; 3] = ["Call", "IndirectCall", "BlockCopy"];
/// What `loop-nest` refuses only after it has found that another order would pay.
const COSTLY_NEST_REFUSALS: [&str; 2] = ["Dependence", "UnknownDependence"];
/// A user who runs no more loop passes than this expects something of each.
const FEW_PASSES: usize = 5;
/// How many callees and checks are named.
const MOST_NAMED: usize = 3;

/// Whether a loop runs on vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Vectors {
    /// It holds other loops or is gone, or the pipeline has no vectorizer.
    #[default]
    NotAsked,
    /// It does.
    Used,
    /// It does not.
    Refused,
}

/// The state in which a loop is left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Whether it runs on vectors.
    pub vectors: Vectors,
    /// Whether one iteration computes with vectors, as after `slp-vectorizer`.
    pub has_vector_code: bool,
    /// Whether a loop around it has been reordered, and it with that.
    pub is_reordered_with_parent: bool,
    /// The checks that remain in it, outside any slow path.
    pub checks: Vec<Option<Position>>,
    /// The functions that it still calls.
    pub calls: Vec<String>,
    /// The refusal that matters most.
    pub obstacle: Option<Event>,
}

impl Outcome {
    /// `survivors` are the loops that are left of one, without those that are aside if others are left.
    pub(crate) fn of(
        events: &[Event],
        survivors: &[LoopView],
        is_reordered_with_parent: bool,
    ) -> Self {
        let mut outcome = Self { is_reordered_with_parent, ..Self::default() };
        if is_reordered_with_parent || survivors.is_empty() || is_reordered(events) {
            let makes_vectors = |it: &Event| it.name == "Blocked" || it.pass == "loop-vectorize";
            let has_vectors = events.iter().any(|it| it.kind == Kind::Passed && makes_vectors(it));
            outcome.vectors = if has_vectors { Vectors::Used } else { Vectors::NotAsked };
            return outcome;
        }
        for &view in survivors {
            outcome.note_remains(view);
        }
        let events = events.iter().filter(|it| !it.is_aside);
        let said = |pass: &'static str, kind| {
            events.clone().rfind(move |it| it.pass == pass && it.kind == kind)
        };
        outcome.vectors =
            match [Kind::Passed, Kind::Missed].map(|kind| said("loop-vectorize", kind)) {
                [Some(_), _] => Vectors::Used,
                [_, Some(_)] => Vectors::Refused,
                _ => Vectors::NotAsked,
            };
        let mut refusals = events.clone().filter(|it| it.kind == Kind::Missed);
        let passes: HashSet<_> = events.clone().map(|it| it.pass).collect();
        let is_at_level = passes.contains("loop-vectorize") || passes.len() > FEW_PASSES;
        // Several sums that have become one vector are as good as a vectorized sum.
        let sums_vectors =
            |it: &LoopView| it.function.phis(it.header()).any(|phi| is_vector(it.function, phi));
        let is_moot =
            |it: &&Event| it.name == "StrictReduction" && survivors.iter().any(sums_vectors);
        let obstacle = (refusals.clone().find(|it| it.name == "PragmaNotHonoured"))
            .or(said("irce", Kind::Missed)
                .filter(|_| !outcome.checks.is_empty() && outcome.calls.is_empty()))
            .or(said("loop-nest", Kind::Missed)
                .filter(|it| COSTLY_NEST_REFUSALS.contains(&&*it.name)))
            .or(said("loop-vectorize", Kind::Missed)
                .filter(|it| outcome.vectors == Vectors::Refused && !is_moot(it)))
            .or(refusals.next_back().filter(|_| !is_at_level));
        Self { obstacle: obstacle.cloned(), ..outcome }
    }

    /// Drops an obstacle that a library's loop brings along, and about which the user can do nothing.
    pub(crate) fn excuse_library(&mut self) {
        self.obstacle
            .take_if(|it| it.blames_library && it.advice.is_none() && CALLS.contains(&&*it.name));
    }

    /// A copy of a loop has its checks and calls again, so the copy with most is taken.
    fn note_remains(&mut self, view: LoopView) {
        let function = view.function;
        let place = |inst: Inst| Position::of_user(function, function.location(inst)?);
        let mut checks: Vec<Option<Position>> = Vec::new();
        for position in checks_in(view).map(place) {
            checks.extend((position.is_none() || !checks.contains(&position)).then_some(position));
        }
        if checks.len() > self.checks.len() {
            checks.sort_by_key(|it| it.as_ref().map(|it| (it.line, it.column)));
            self.checks = checks;
        }
        self.has_vector_code |=
            view.is_innermost() && view.insts().any(|it| is_vector(function, it));
        let own = view.blocks().filter(|&it| view.forest.loop_of(it) == Some(view.id));
        for name in own.flat_map(|it| function.insts(it)).filter_map(|it| callee_name(function, it))
        {
            self.calls.extend((!self.calls.contains(&name)).then_some(name));
        }
    }

    /// What it has become, in a few clauses.
    pub(crate) fn clauses(&self, events: &[Event]) -> Vec<String> {
        if self.is_reordered_with_parent {
            return vec!["reordered with the loop around it".to_owned()];
        }
        let (mut clauses, mut is_replaced) = (Vec::new(), false);
        for change in events.iter().filter(|it| it.kind == Kind::Passed && !it.is_aside) {
            let is_preparation = PREPARING.contains(&change.pass) || change.pass == "loop-split";
            if !(is_preparation || is_replaced && COPYING.contains(&change.pass)) {
                clauses.push(change.message.clone());
            }
            is_replaced |= change.pass == "loop-vectorize" || REORDERING.contains(&change.pass);
        }
        if self.vectors == Vectors::Refused {
            let but = if self.has_vector_code { ", but each iteration uses vectors" } else { "" };
            clauses.push(format!("not vectorized{but}"));
        }
        let places = Vec::from_iter(self.checks.iter().flatten().map(Position::brief));
        let at =
            if places.is_empty() { String::new() } else { format!(", at {}", listed(&places)) };
        match self.checks.len() {
            0 => {}
            1 => clauses.push(format!("1 check remains{at}")),
            count => clauses.push(format!("{count} checks remain{at}")),
        }
        clauses.extend((!self.calls.is_empty()).then(|| format!("calls {}", listed(&self.calls))));
        clauses
    }
}

/// Whether these events tell of a new order for the loops inside.
pub(crate) fn is_reordered(events: &[Event]) -> bool {
    events.iter().any(|it| it.kind == Kind::Passed && REORDERING.contains(&it.pass))
}

fn is_vector(function: &Function, inst: Inst) -> bool {
    let ty = function.ty(inst.value());
    function.types().scalar(ty) != ty
}

fn callee_name(function: &Function, inst: Inst) -> Option<String> {
    let call = function.as_call(inst).filter(|_| is_real_call(function, inst))?;
    let name = |id| symbol(function, id).brief();
    Some(call.direct_callee().map_or("a function pointer".to_owned(), name))
}

fn listed(items: &[String]) -> String {
    let named = items[..items.len().min(MOST_NAMED)].join(", ");
    match items.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
