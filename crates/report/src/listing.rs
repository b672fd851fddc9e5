//! Chooses the loops that an explanation lists: the user's, and one of each set of like copies.
//!
//! Inlining and generics copy a loop into many functions. Two copies are alike if they were written at
//! the same place, have the same outcome, and hold loops that are alike.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use crate::{Depth, FunctionStory, LoopStory, Position};

/// A loop that is listed.
pub(crate) struct Entry<'a> {
    pub(crate) story: &'a LoopStory,
    /// How many more it stands for.
    pub(crate) copies: usize,
}

struct Candidate<'a> {
    function: usize,
    story: &'a LoopStory,
    /// The positions of itself and of all the loops in it.
    nest: Range<usize>,
    is_listed: bool,
    copies: usize,
}

/// What like copies have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    places: [Option<Position>; 2],
    /// A macro writes several loops at one place. This counts them within their function.
    ordinal: usize,
    summary: String,
    /// The name and the place of each decision that is shown. A sentence may name a caller's variable.
    decisions: Vec<(String, Option<Position>)>,
    /// The class of each listed loop in it.
    inner: Vec<usize>,
}

/// The entries of each function, in order.
pub(crate) fn entries<'a>(functions: &[&'a FunctionStory], depth: Depth) -> Vec<Vec<Entry<'a>>> {
    let mut all = candidates(functions, depth);
    let mut classes = classes(&all, depth);
    // A copy goes with all that it holds, so nests are decided before the loops in them.
    classes.reverse();
    for mut class in classes {
        class.retain(|&it| all[it].is_listed);
        // The loop in its own function is the one to look for. Else the deepest is likely the hottest.
        let rank =
            |&it: &usize| (all[it].story.origin.call.is_some(), Reverse(all[it].story.depth), it);
        let Some(teller) = class.iter().copied().min_by_key(rank) else { continue };
        all[teller].copies = class.len() - 1;
        for copy in class.into_iter().filter(|&it| it != teller) {
            for hidden in all[copy].nest.clone() {
                all[hidden].is_listed = false;
            }
        }
    }
    let mut entries: Vec<Vec<Entry>> = functions.iter().map(|_| Vec::new()).collect();
    for Candidate { function, story, copies, .. } in all.into_iter().filter(|it| it.is_listed) {
        entries[function].push(Entry { story, copies });
    }
    entries
}

fn candidates<'a>(functions: &[&'a FunctionStory], depth: Depth) -> Vec<Candidate<'a>> {
    let loops =
        functions.iter().enumerate().flat_map(|(at, it)| it.loops.iter().map(move |it| (at, it)));
    let new = |(at, (function, story))| Candidate {
        function,
        story,
        nest: at..at + 1,
        is_listed: false,
        copies: 0,
    };
    let mut all: Vec<Candidate> = loops.enumerate().map(new).collect();
    for at in (0..all.len()).rev() {
        all[at].is_listed = depth == Depth::All || all[at].story.concerns_user();
        while let Some(inner) =
            all.get(all[at].nest.end).filter(|it| it.story.depth > all[at].story.depth)
        {
            let (end, is_listed) = (inner.nest.end, inner.is_listed);
            all[at].nest.end = end;
            all[at].is_listed |= is_listed;
        }
    }
    all
}

/// The positions of like copies. The class of a loop comes after those of the loops in it.
fn classes(all: &[Candidate], depth: Depth) -> Vec<Vec<usize>> {
    let (mut classes, mut class_of) = (Vec::<Vec<usize>>::new(), vec![0; all.len()]);
    let (mut known, mut ordinals) = (HashMap::new(), HashMap::new());
    for (at, candidate) in all.iter().enumerate().rev().filter(|it| it.1.is_listed) {
        let (story, origin) = (candidate.story, &candidate.story.origin);
        let ordinal = match &origin.position {
            None => at,
            Some(_) if origin.call.is_some() || origin.in_library.is_some() => 0,
            Some(position) => {
                let earlier = ordinals.entry((candidate.function, position)).or_insert(0);
                std::mem::replace(earlier, *earlier + 1)
            }
        };
        let shown =
            story.events.iter().filter(|_| depth == Depth::All).chain(&story.outcome.obstacle);
        let next = |&it: &usize| all.get(it).map(|it| it.nest.end);
        let inner =
            std::iter::successors(Some(at + 1), next).take_while(|&it| it < candidate.nest.end);
        let likeness = Likeness {
            places: [origin.position.clone(), origin.in_library.as_ref().map(|it| it.1.clone())],
            ordinal,
            summary: story.summary(),
            decisions: shown.map(|it| (it.name.clone(), it.position.clone())).collect(),
            inner: inner.filter(|&it| all[it].is_listed).map(|it| class_of[it]).collect(),
        };
        class_of[at] = *known.entry(likeness).or_insert(classes.len());
        classes.resize_with(known.len(), Vec::new);
        classes[class_of[at]].push(at);
    }
    classes
}
