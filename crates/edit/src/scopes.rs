//! Renews `noalias` scopes for copied code.
//!
//! A scope that is declared inside a loop holds for one iteration. If two copies shared it, it
//! would claim that their accesses do not alias each other's.
//!
//! A copy declares the old scope too. Code after it may name that one, which would otherwise go on
//! from the last time that the original ran.

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{
    Block, Constant, ConstantKind, Function, Inst, Intrinsic, Md, MdKind, MdNode, MdOperand,
    Position, Type,
};

use crate::commit::Extent;
use crate::{Edit, Editor, Reshape};

/// Fresh scopes for some old ones.
pub(crate) struct Renewal {
    scopes: Map<Md, Md>,
    lists: Map<Md, Md>,
}

/// The list of scopes that `inst` declares, if it is a declaration.
pub fn declared_scopes(function: &Function, inst: Inst) -> Option<Md> {
    let call =
        function.as_call(inst).filter(|it| it.intrinsic() == Some(Intrinsic::NoAliasScopeDecl))?;
    match function.as_constant(*call.arguments().first()?)?.kind {
        ConstantKind::Metadata(list) => Some(list),
        _ => None,
    }
}

fn operands(function: &Function, node: Md) -> Vec<MdOperand> {
    function.node(node).map(|node| node.operands().to_vec()).unwrap_or_default()
}

impl Renewal {
    pub(crate) fn of_scopes_declared_in(reshape: &mut Reshape, blocks: &[Block]) -> Self {
        let function = reshape.function();
        let blocks =
            if function.module().may_call(Intrinsic::NoAliasScopeDecl) { blocks } else { &[] };
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        let lists = insts.filter_map(|inst| declared_scopes(function, inst));
        let declared: Vec<MdOperand> = lists.flat_map(|list| operands(function, list)).collect();
        let mut scopes = Map::default();
        for scope in declared.iter().filter_map(MdOperand::as_node) {
            // A scope is its own identity, then its domain and perhaps a description.
            let rest = operands(reshape.function(), scope).into_iter().skip(1);
            let fresh = reshape.add_node(|own| {
                let operands = [MdOperand::Node(own)].into_iter().chain(rest).collect();
                MdNode::Tuple { distinct: true, operands }
            });
            scopes.insert(scope, fresh);
        }
        Self { scopes, lists: Map::default() }
    }

    /// Makes `inst` speak of the fresh scopes.
    pub(crate) fn apply(&mut self, reshape: &mut Reshape, inst: Inst) {
        if self.scopes.is_empty() {
            return;
        }
        if let Some(list) = declared_scopes(reshape.function(), inst) {
            let operands = reshape.function().operands(inst).to_vec();
            reshape.insert_copy(Position::Before(inst), inst, &operands);
            let kind = ConstantKind::Metadata(self.list(reshape, list));
            let argument = reshape.constant(Constant { ty: Type::METADATA, kind });
            reshape.set_operand(inst, 1, argument);
        }
        for kind in [MdKind::AliasScope, MdKind::NoAlias] {
            let list =
                reshape.function().attachment(inst, kind).map(|list| self.list(reshape, list));
            reshape.set_attachment(inst, kind, list);
        }
    }

    fn list(&mut self, reshape: &mut Reshape, list: Md) -> Md {
        *self.lists.entry(list).or_insert_with(|| {
            let old = operands(reshape.function(), list);
            let fresh =
                |scope: &MdOperand| Some(MdOperand::Node(*self.scopes.get(&scope.as_node()?)?));
            let operands: Vec<_> =
                old.iter().map(|scope| fresh(scope).unwrap_or(scope.clone())).collect();
            if operands == old {
                list
            } else {
                reshape.add_node(|_| MdNode::Tuple { distinct: false, operands })
            }
        })
    }
}

impl Reshape<'_, '_> {
    /// Ends the scopes that `block` declares at its end, and declares them anew at the start of
    /// `rest`. This is for a block that is moving to another iteration than the code after it.
    pub fn split_scopes(&mut self, block: Block, rest: Block) {
        let function = self.function();
        let insts: Vec<Inst> = function.insts(block).collect();
        let Some(mut at) = function.insertion_point(rest) else { return };
        for &inst in &insts {
            if declared_scopes(self.function(), inst).is_some() {
                let operands = self.function().operands(inst).to_vec();
                let copy = self.body.change().copy_inst(inst, &operands);
                self.body.function.insert(copy, at);
                at = Position::After(copy);
            }
        }
        self.renew_scopes(&[block]);
    }

    /// Gives `blocks` scopes of their own for those that they declare, so that code outside which
    /// names the old ones promises nothing about them.
    pub fn renew_scopes(&mut self, blocks: &[Block]) {
        let mut renewal = Renewal::of_scopes_declared_in(self, blocks);
        let function = self.function();
        let insts: Vec<Inst> = blocks.iter().flat_map(|&block| function.insts(block)).collect();
        for inst in insts {
            renewal.apply(self, inst);
        }
    }
}

impl Editor<'_> {
    /// Moves the scope declarations of a loop's unreachable blocks to its preheader, if that can run again.
    ///
    /// Accesses after the loop may name those scopes. Without a declaration, a scope would hold
    /// across the iterations of the loop around it. Declaring it anew only ever promises less.
    pub(crate) fn keep_scope_declarations(
        &mut self,
        dead: &[Block],
        extent: &Extent,
        preheader: Block,
    ) {
        let function = &self.body.function;
        let may_repeat = self.loops.loop_of(preheader).is_some() || self.loops.may_be_irreducible();
        if !(may_repeat
            && function.module().may_call(Intrinsic::NoAliasScopeDecl)
            && function.has_block(preheader))
        {
            return;
        }
        // A new block has scopes of its own, which nothing outside the copies names.
        let is_lost = |&&block: &&Block| {
            block.index() < extent.first_new_block
                && extent.blocks.contains(block)
                && function.has_block(block)
                && !self.dominators.is_reachable(block)
        };
        let insts = dead.iter().filter(is_lost).flat_map(|&block| function.insts(block));
        let declarations: Vec<Inst> =
            insts.filter(|&inst| declared_scopes(function, inst).is_some()).collect();
        for declaration in declarations {
            let at = Position::Before(self.function().terminator(preheader));
            self.body.change().insert(declaration, at);
        }
    }
}
