//! SSA repair where a block and its copy meet.
//!
//! ```text
//!   copy: x' = ...     original: x = ...
//!            \           /
//!       join: phi [x', copy], [x, original]     what used x now uses this
//! ```

use gyre_ir::hash::Map;
use gyre_ir::{Block, Constant, DebugKind, Inst, Op, Position, Use, Value};
use smallvec::SmallVec;

use crate::{Copies, Edit, Reshape, SsaUpdater};

impl Reshape<'_, '_> {
    /// Merges the values of `original` with their copies by phis in `join`.
    ///
    /// `join` must be entered only from `original` and its copy, and must dominate every use of
    /// those values outside `original`. A phi's operand counts as used in its predecessor.
    pub fn join_copies(&mut self, copies: &Copies, original: Block, join: Block) {
        let mut merged = Map::default();
        for inst in self.function().insts(original).collect::<SmallVec<[_; 16]>>() {
            let (function, value) = (self.function(), inst.value());
            let is_later = |&site: &Use| function.use_block(site) != original;
            let sites: SmallVec<[Use; 8]> = function.uses(value).filter(is_later).collect();
            let debug_sites: SmallVec<[Use; 8]> =
                function.debug_uses(value).filter(is_later).collect();
            if sites.is_empty() {
                for site in debug_sites {
                    self.end_debug_use(site);
                }
                continue;
            }
            let mut variable = SsaUpdater::new(function.ty(value), function.name(value));
            for source in function.predecessors(join) {
                variable
                    .define(source, if source == original { value } else { copies.value(value) });
            }
            let joined = variable.at_start(self, join);
            for site in sites.into_iter().chain(debug_sites) {
                self.set_use(site, joined);
            }
            merged.insert(value, joined);
        }
        self.restate_variables(original, join, &merged);
    }

    /// Repeats in `join` what `original` says of variables, since that now arrives two ways.
    fn restate_variables(&mut self, original: Block, join: Block, merged: &Map<Value, Value>) {
        let function = self.function();
        let is_value_record = |&inst: &Inst| matches!(function.op(inst), Op::Debug(id) if function.record(id).kind == DebugKind::Value);
        let records: Vec<Inst> =
            function.insts_and_records(original).filter(is_value_record).collect();
        let mut named = records.iter().flat_map(|&record| function.operands(record));
        let Some(mut at) =
            function.insertion_point(join).filter(|_| named.any(|it| merged.contains_key(it)))
        else {
            return;
        };
        for record in records {
            let mut operands = self.function().operands(record).to_vec();
            for operand in &mut operands {
                if self.function().defining_block(*operand) == Some(original) {
                    let poison = Constant::poison(self.function().ty(*operand));
                    *operand =
                        merged.get(operand).copied().unwrap_or_else(|| self.constant(poison));
                }
            }
            let copy = self.body.change().copy_inst(record, &operands);
            self.body.function.insert(copy, at);
            at = Position::After(copy);
        }
    }
}
