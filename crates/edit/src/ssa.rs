//! The one SSA updater: given what some blocks leave in a variable, it finds what any block sees.
//!
//! ```text
//!   a: x = 1     b: x = 2
//!        \\       /
//!         c: ...              at_start(d) walks back to c, which has two ways in, and so
//!           |                 gets phi [1, a], [2, b]. d has one way in, and sees that phi.
//!         d: use x
//! ```
//!
//! A query walks back from its block until it meets definitions, and makes a phi at each join on
//! the way. Answers are remembered, so all queries together cost the blocks that they pass.

use gyre_ir::hash::Map;
use gyre_ir::{Block, Constant, Inst, Name, Type, Use, Value};
use smallvec::SmallVec;

use crate::Edit;

/// One variable that has several definitions.
pub struct SsaUpdater {
    ty: Type,
    name: Option<Name>,
    /// What each defining block leaves in the variable.
    at_end: Map<Block, Value>,
    at_start: Map<Block, Value>,
    phis: Vec<Inst>,
    /// How many of `phis` have their inputs.
    complete: usize,
}

impl SsaUpdater {
    /// A variable of this type. Its phis are named after `name`.
    pub fn new(ty: Type, name: Option<Name>) -> Self {
        Self {
            ty,
            name,
            at_end: Map::default(),
            at_start: Map::default(),
            phis: Vec::new(),
            complete: 0,
        }
    }

    /// States what `block` leaves in the variable. All definitions come before the first query.
    pub fn define(&mut self, block: Block, value: Value) {
        debug_assert!(self.at_start.is_empty(), "an answer may rest on there being no definition");
        self.at_end.insert(block, value);
    }

    /// What the variable holds where `block` starts. On a path with no definition, that is poison.
    pub fn at_start<'m>(&mut self, edit: &mut impl Edit<'m>, block: Block) -> Value {
        let value = self.find(edit, block);
        while let Some(&phi) = self.phis.get(self.complete) {
            self.complete += 1;
            let function = edit.function();
            let sources: SmallVec<[Block; 4]> =
                function.predecessors(function.block_of(phi)).collect();
            for (index, source) in sources.into_iter().enumerate() {
                let input =
                    self.at_end.get(&source).copied().unwrap_or_else(|| self.find(edit, source));
                edit.set_operand(phi, index, input);
            }
        }
        value
    }

    /// What the variable holds where `block` ends.
    pub fn at_end<'m>(&mut self, edit: &mut impl Edit<'m>, block: Block) -> Value {
        self.at_end.get(&block).copied().unwrap_or_else(|| self.at_start(edit, block))
    }

    /// Makes `site` use the variable. In a defining block, the use must follow the definition.
    pub fn rewrite<'m>(&mut self, edit: &mut impl Edit<'m>, site: Use) {
        let value = self.at_end(edit, edit.function().use_block(site));
        edit.set_use(site, value);
    }

    /// The phis that were made. One whose inputs are all the same is among them too.
    pub fn into_phis(self) -> Vec<Inst> {
        self.phis
    }

    /// [`Self::at_start`], but a new phi is left without its inputs.
    fn find<'m>(&mut self, edit: &mut impl Edit<'m>, mut block: Block) -> Value {
        let (mut passed, poison) =
            (SmallVec::<[Block; 8]>::new(), edit.constant(Constant::poison(self.ty)));
        let value = loop {
            if let Some(&known) = self.at_start.get(&block) {
                break known;
            }
            // This also ends the walk round a cycle that nothing leads to.
            self.at_start.insert(block, poison);
            passed.push(block);
            match *edit.function().edges_into(block) {
                [] => break poison,
                [only] => block = only.from,
                _ => {
                    let phi = *self.phis.push_mut(edit.insert_phi(block, self.ty, |_| poison));
                    edit.name_after(phi.value(), self.name, "");
                    break phi.value();
                }
            }
            if let Some(&defined) = self.at_end.get(&block) {
                break defined;
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| (block, value)));
        value
    }
}
