//! Drops the metadata that would make a load poison for users who were promised nothing.
//!
//! ```text
//!   c = load p, !range      b takes c, and a takes b. So b loses its range for the sake of a, and
//!   b = load p, !range      then c for the sake of b. A new load for b must come after that, since
//!   a = load p              it copies what b has.
//! ```

use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Map;
use gyre_ir::{Inst, MdKind};
use smallvec::SmallVec;

use super::{Input, Plan};

/// Leaves each load that a plan takes as an input with only the promises of the plan's own load.
pub(super) fn weaken_shared_loads(editor: &mut Editor, plans: &[Plan]) {
    let plan_of: Map<Inst, &Plan> = plans.iter().map(|plan| (plan.load, plan)).collect();
    let mut pending: Vec<&Plan> = plans.iter().collect();
    while let Some(plan) = pending.pop() {
        for (_, input) in plan.phis.iter().flat_map(|it| &it.inputs) {
            if let Input::Loaded(shared) = *input
                && weaken(editor, shared, plan.load)
            {
                pending.extend(plan_of.get(&shared));
            }
        }
    }
}

/// Drops what `shared` promises and `load` does not. Returns whether there was any.
fn weaken(editor: &mut Editor, shared: Inst, load: Inst) -> bool {
    let function = editor.function();
    // With `!noundef`, a broken promise was undefined behaviour already.
    if function.attachment(shared, MdKind::NoUndef).is_some() {
        return false;
    }
    let lost: SmallVec<[MdKind; 4]> = function
        .attachments(shared)
        .iter()
        .filter(|it| it.kind != MdKind::Tbaa && function.attachment(load, it.kind) != Some(it.node))
        .map(|it| it.kind)
        .collect();
    editor.retain_attachments(shared, |kind| !lost.contains(&kind));
    !lost.is_empty()
}
