//! Forms LCSSA: routes each use of a value outside its loop through phis in the exit blocks.
//!
//! The work is driven by uses. Walk up the dominator tree from a use until the next step would be
//! in the loop: the block reached is a *gate*, an exit or a join of several. The value cannot be
//! redefined between a gate and the use, so one phi in the gate serves all that it dominates. That
//! phi's inputs are uses in turn. No other phi is ever made.

use gyre_ir::hash::Map;
use gyre_ir::{Block, Inst, Type, Use, Value};
use gyre_loopinfo::Loop;
use smallvec::SmallVec;

use crate::{Edit, Editor};

/// How far to walk up from a use before trying the loop's gates from above instead.
const LONGEST_WALK: usize = 32;

/// An instruction that is used outside its loop other than by a phi in an exit block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a loop is not in LCSSA form: {0:?} is used outside it")]
pub struct EscapingValue(pub Inst);

#[derive(Default)]
struct Gates {
    /// For the value being closed, its phi in each gate.
    phis: Map<Block, Value>,
    /// Every gate of a loop, found only if a use is far away.
    of_loop: Map<Loop, Vec<Block>>,
    /// How many inputs the new phis have, for all values so far.
    inputs: usize,
}

impl Editor<'_> {
    /// Checks that every loop is in LCSSA form, whatever form is being kept.
    pub fn check_lcssa(&self) -> Result<(), EscapingValue> {
        let function = self.function();
        let mut insts = function.blocks().flat_map(|block| function.insts(block));
        let escaping =
            insts.find(|inst| function.uses(inst.value()).any(|site| self.escapes(site)));
        escaping.map_or(Ok(()), |inst| Err(EscapingValue(inst)))
    }

    /// Whether `site` uses a value outside its loop, and could use a phi instead.
    #[inline]
    pub(crate) fn escapes(&self, site: Use) -> bool {
        let value = self.function().used_value(site);
        self.home(value).is_some_and(|home| self.is_outside(home, site))
    }

    /// The innermost loop that defines `value`, unless no phi can carry it.
    #[inline]
    fn home(&self, value: Value) -> Option<Loop> {
        let home = self.loops.loop_of(self.function().defining_block(value)?)?;
        (self.function().ty(value) != Type::TOKEN).then_some(home)
    }

    #[inline(always)]
    fn is_outside(&self, home: Loop, site: Use) -> bool {
        let block = self.function().use_block(site);
        !self.loops.contains(home, block) && self.is_real_use(site, block)
    }

    /// Only debug records and `metadata` arguments can be reachable and not dominated. But a tree
    /// that is not exact may fail to show that another use is.
    #[inline(never)]
    fn is_real_use(&self, site: Use, block: Block) -> bool {
        let (function, dominators) = (self.function(), &self.dominators);
        let is_in_doubt = || !dominators.is_exact() && !function.op(function.user(site)).is_debug();
        dominators.is_reachable(block)
            && (dominators.dominates_use(function, site) || is_in_doubt())
    }

    /// Adds the LCSSA phis of the values that `blocks` define.
    pub(crate) fn form_lcssa_for_blocks(&mut self, blocks: &[Block]) {
        self.form_lcssa(self.escaping_values(blocks));
    }

    /// The values that `blocks` define, and that lack LCSSA phis.
    pub(crate) fn escaping_values(&self, blocks: &[Block]) -> Vec<Value> {
        let function = self.function();
        let mut escaping = Vec::new();
        for &block in blocks {
            let Some(home) = self.loops.loop_of(block) else { continue };
            let is_outside = |site| self.is_outside(home, site);
            for value in function.insts(block).map(Inst::value) {
                if function.uses(value).any(is_outside)
                    || function.debug_uses(value).any(is_outside)
                {
                    escaping.push(value);
                }
            }
        }
        escaping
    }

    /// Adds the LCSSA phis of the values that `blocks` use, or pass to the phis of their successors.
    pub(crate) fn form_lcssa_for_operands(&mut self, blocks: &[Block]) {
        let function = self.function();
        let mut escaping = Vec::new();
        for &block in blocks {
            let here = self.loops.loop_of(block);
            let mut visit = |inst, index, value| {
                let home = function.defining_block(value).and_then(|it| self.loops.loop_of(it));
                if home.is_some() && home != here && self.escapes(function.operand_use(inst, index))
                {
                    escaping.push(value);
                }
            };
            for inst in function.insts(block).filter(|&inst| !function.is_phi(inst)) {
                let operands = function.operands(inst).iter().enumerate();
                for (index, &value) in operands {
                    visit(inst, index, value);
                }
            }
            for edge in function.edges_from(block) {
                for phi in function.phis(function.target(edge)) {
                    visit(phi, function.slot(edge), function.phi_input(phi, edge));
                }
            }
        }
        escaping.sort_unstable();
        escaping.dedup();
        self.form_lcssa(escaping);
    }

    pub(crate) fn form_lcssa(&mut self, values: Vec<Value>) {
        self.form_lcssa_within(values, usize::MAX);
    }

    /// Stops between two values, and returns false, once the new phis have more than `most_inputs`.
    pub(crate) fn form_lcssa_within(&mut self, mut values: Vec<Value>, most_inputs: usize) -> bool {
        let mut gates = Gates::default();
        // A new phi may itself be in a loop, so it joins the list.
        let mut next = 0;
        while let Some(&value) = values.get(next) {
            next += 1;
            if gates.inputs > most_inputs {
                return false;
            } else if let Some(home) = self.home(value) {
                self.form_lcssa_for_value(value, home, &mut gates, &mut values);
            }
        }
        true
    }

    fn form_lcssa_for_value(
        &mut self,
        value: Value,
        home: Loop,
        gates: &mut Gates,
        reopened: &mut Vec<Value>,
    ) {
        let function = self.function();
        let outside = |&site: &Use| self.is_outside(home, site);
        let mut sites: SmallVec<[Use; 8]> = function.uses(value).filter(outside).collect();
        let debug_sites: SmallVec<[Use; 8]> = function.debug_uses(value).filter(outside).collect();
        if sites.is_empty() && debug_sites.is_empty() {
            return;
        } else if !sites.iter().all(|&site| self.dominators.dominates_use(function, site)) {
            self.dominators.recompute(&self.body.function);
            gates.of_loop.clear();
            return self.form_lcssa_for_value(value, home, gates, reopened);
        }
        if sites.iter().any(|&site| function.is_lifetime_marker(function.user(site))) {
            self.body.drop_lifetime_markers(value);
            return self.form_lcssa_for_value(value, home, gates, reopened);
        }
        gates.phis = self.existing_phis(value, home);
        let mut used_phis = Vec::new();
        while let Some(site) = sites.pop() {
            let gate = self.gate_above(self.function().use_block(site), home, gates);
            let phi = *gates.phis.entry(gate).or_insert_with(|| {
                let phi = self.insert_lcssa_phi(value, gate);
                let count = self.function().operands(phi).len();
                let inputs = (0..count).map(|n| self.function().operand_use(phi, n));
                gates.inputs += count;
                sites.extend(inputs.filter(|&input| self.is_outside(home, input)));
                phi.value()
            });
            self.body.set_use(site, phi);
            used_phis.push(phi);
        }
        // A debug record takes a phi if there is one, but must not cause one.
        for site in debug_sites {
            let gate = self.gate_above(self.function().use_block(site), home, gates);
            if let Some(&phi) = gates.phis.get(&gate) {
                self.body.set_use(site, phi);
            }
        }
        used_phis.sort_unstable();
        used_phis.dedup();
        reopened.extend(used_phis);
    }

    /// The phis outside `home` that carry `value` and nothing else, by block.
    fn existing_phis(&self, value: Value, home: Loop) -> Map<Block, Value> {
        let function = self.function();
        let first_operands = function.uses(value).filter(|&site| function.operand_index(site) == 0);
        let phis = first_operands.map(|site| function.user(site)).filter(|&user| {
            function.is_phi(user)
                && !self.loops.contains(home, function.block_of(user))
                && function.operands(user).iter().all(|&input| input == value)
        });
        phis.map(|phi| (function.block_of(phi), phi.value())).collect()
    }

    fn insert_lcssa_phi(&mut self, value: Value, gate: Block) -> Inst {
        let function = self.function();
        let inputs = SmallVec::<[Value; 4]>::from_elem(value, function.edges_into(gate).len());
        let (ty, name) = (function.ty(value), function.name(value));
        let phi = self.body.insert_phi(gate, ty, &inputs);
        self.body.name_after(phi.value(), name, ".lcssa");
        phi
    }

    /// The gate of `home` that dominates `block`, which lies outside and after that loop.
    fn gate_above(&self, block: Block, home: Loop, gates: &mut Gates) -> Block {
        let (dominators, loops) = (&self.dominators, &self.loops);
        let is_gate =
            |&block: &Block| dominators.idom(block).is_some_and(|up| loops.contains(home, up));
        dominators.ancestors(block).take(LONGEST_WALK).find(is_gate).unwrap_or_else(|| {
            let all = gates.of_loop.entry(home).or_insert_with(|| {
                let children = loops.blocks(home).flat_map(|inside| dominators.children(inside));
                children.filter(|&child| !loops.contains(home, child)).collect()
            });
            let gate = all.iter().copied().find(|&gate| dominators.dominates(gate, block));
            gate.expect("a definition dominates its uses")
        })
    }
}
