//! Carries out a plan.

use gyre_edit::{Edit, Editor};
use gyre_loop_copy::{
    CopyableLoop, Exit, ExitWeights, Exits, Properties, Rest, integer_property, peel_iterations,
    simplify_loop,
};
use gyre_loopinfo::Loop;
use gyre_pass::Context;

use crate::plan::Peeling;
use crate::{Motive, PEELED, PEELED_COUNT, Plan, comparison};

impl Plan {
    /// Peels the loop for which this was planned.
    pub fn apply(
        &self,
        editor: &mut Editor,
        copyable: &CopyableLoop,
        exits: &Exits,
        context: &mut Context,
    ) {
        context.count(&PEELED, 1);
        let (rest, count, is_final) = match &self.0 {
            Peeling::First { count, motive, comparisons } => {
                peel_iterations(editor, copyable, exits, (*count).into(), Rest::Kept);
                let rest = Some(copyable.id).filter(|&id| editor.loops().exists(id));
                if rest.is_some() {
                    comparison::settle(editor, comparisons);
                }
                (rest, *count, matches!(motive, Motive::Forced | Motive::Profile))
            }
            Peeling::Last(plan) => (plan.apply(editor, copyable), 1, false),
        };
        if let Some(id) = rest {
            shorten_profile(editor, id, count);
            mark(editor, id, count, is_final);
            simplify_loop(editor, id);
        }
    }
}

fn shorten_profile(editor: &mut Editor, id: Loop, count: u32) {
    let view = editor.view(id);
    let stays = view.exiting_blocks().filter_map(|block| Exit::uncounted(view, block).stay);
    let stays = stays.filter(|stay| Some(stay.from) == view.latch() || stay.from == view.header());
    let weights: Vec<_> =
        stays.filter_map(|stay| Some((stay, ExitWeights::of(view.function, stay)?))).collect();
    for (stay, weights) in weights {
        weights.shortened(count).apply(editor, stay);
    }
}

/// Adds to the loop's count of peeled iterations. If `is_final`, later runs leave it alone.
fn mark(editor: &mut Editor, id: Loop, count: u32, is_final: bool) {
    let view = editor.view(id);
    let total = integer_property(view, PEELED_COUNT).unwrap_or(0).saturating_add(count.into());
    let total = u32::try_from(total).unwrap_or(u32::MAX);
    let properties = Properties::of(view).without_estimate(editor.function());
    let properties = properties.with(editor, PEELED_COUNT, Some(total));
    if is_final { properties.not_to_unroll(editor) } else { properties }.attach(editor, id);
}
