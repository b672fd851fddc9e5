//! The globals that a body names.

use super::Function;
use crate::entity::Entity;
use crate::{GlobalId, Mention};

impl Function<'_> {
    /// Calls `visit` for each mention of a global by an instruction, a debug record or the header.
    pub fn visit_mentions(&self, mut visit: impl FnMut(GlobalId, Mention)) {
        for constant in self.signature().constants() {
            constant.visit_globals(&mut |id| visit(id, Mention::Address));
        }
        for inst in self.blocks().flat_map(|block| self.insts_and_records(block)) {
            let is_call = self.op(inst).call_site().is_some();
            for (index, &operand) in self.operands(inst).iter().enumerate() {
                let Some(constant) = self.as_constant(operand) else { continue };
                let is_callee = is_call && index == 0 && self.as_global(operand).is_some();
                let mention = if is_callee { Mention::Call } else { Mention::Address };
                constant.visit_globals(&mut |id| visit(id, mention));
            }
        }
    }

    /// Calls `visit` for each mention of a global that a pass has added to the module.
    pub fn visit_added_globals(&self, mut visit: impl FnMut(GlobalId)) {
        let (first_added, mut has_any) = (self.module.global_ids().len(), false);
        for constant in &self.constants {
            constant.visit_globals(&mut |id| has_any |= id.index() >= first_added);
        }
        if has_any {
            self.visit_mentions(|id, _| {
                if self.module.is_added_by_pass(id) {
                    visit(id);
                }
            });
        }
    }
}
