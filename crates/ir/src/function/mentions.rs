//! The intrinsics and tables that a body needs declared.

use super::Function;
use crate::GlobalId;
use crate::entity::Entity;

impl Function<'_> {
    /// Calls `visit` for each mention of a global that a pass has added to the module.
    pub fn visit_added_globals(&self, mut visit: impl FnMut(GlobalId)) {
        let (first_added, mut has_any) = (self.module.global_ids().len(), false);
        for constant in &self.constants {
            constant.visit_globals(&mut |id| has_any |= id.index() >= first_added);
        }
        for inst in self.blocks().filter(|_| has_any).flat_map(|it| self.insts_and_records(it)) {
            for constant in self.operands(inst).iter().filter_map(|&it| self.as_constant(it)) {
                constant.visit_globals(&mut |id| {
                    if self.module.is_added_by_pass(id) {
                        visit(id);
                    }
                });
            }
        }
    }
}
