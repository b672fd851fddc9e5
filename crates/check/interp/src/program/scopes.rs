//! The `!alias.scope` and `!noalias` metadata of a function.
//!
//! A claim about a scope holds between accesses in one *instance* of it. An instance begins at each
//! `llvm.experimental.noalias.scope.decl`. A scope that nothing declares, as after a run-time check
//! for overlap, begins anew before each run of the innermost loop that holds all its uses.

use gyre_domtree::DomTree;
use gyre_ir::hash::Map;
use gyre_ir::{Block, ConstantKind, Function, Inst, Intrinsic, Md, MdKind, MdOperand};
use gyre_loopinfo::LoopForest;

use super::Step;

/// The two lists of scopes on an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ScopeSet(u32);

struct Lists {
    /// The scopes that the access is in, domain by domain.
    within: Vec<Vec<Md>>,
    apart_from: Vec<Md>,
}

#[derive(Default)]
pub(crate) struct Scopes {
    lists: Vec<Lists>,
    by_nodes: Map<[Option<Md>; 2], ScopeSet>,
    declarations: Map<Inst, Vec<Md>>,
    /// The undeclared scopes that begin anew when a block is entered.
    renewals: Map<Block, Vec<Md>>,
}

impl Scopes {
    pub(crate) fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    pub(crate) fn declared_by(&self, inst: Inst) -> &[Md] {
        self.declarations.get(&inst).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn renewed_by(&self, block: Block) -> &[Md] {
        self.renewals.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Whether two accesses are claimed not to overlap, by scopes for which `is_shared` holds.
    pub(crate) fn are_apart(
        &self,
        a: ScopeSet,
        b: ScopeSet,
        is_shared: impl Fn(Md) -> bool,
    ) -> bool {
        let excludes = |access: ScopeSet, other: ScopeSet| {
            let excluded = &self.lists[other.0 as usize].apart_from;
            let is_excluded = |scope: &Md| excluded.contains(scope) && is_shared(*scope);
            self.lists[access.0 as usize].within.iter().any(|it| it.iter().all(is_excluded))
        };
        excludes(a, b) || excludes(b, a)
    }

    /// Takes note of what `inst` says about scopes.
    pub(super) fn add(&mut self, function: &Function, inst: Inst) -> Option<ScopeSet> {
        if function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl)
            && let Some(list) =
                function.operands(inst).get(1).and_then(|&it| function.as_constant(it))
            && let ConstantKind::Metadata(list) = list.kind
        {
            self.declarations.insert(inst, members(function, Some(list)));
        }
        let nodes = [MdKind::AliasScope, MdKind::NoAlias].map(|it| function.attachment(inst, it));
        if nodes == [None; 2] {
            return None;
        }
        Some(*self.by_nodes.entry(nodes).or_insert_with(|| {
            let within = by_domain(function, members(function, nodes[0]));
            self.lists.push(Lists { within, apart_from: members(function, nodes[1]) });
            ScopeSet(self.lists.len() as u32 - 1)
        }))
    }

    /// Finds where the scopes that nothing declares begin.
    pub(super) fn bound_undeclared(&mut self, function: &Function, steps: &[Step]) {
        let mut users: Map<Md, Vec<Block>> = Map::default();
        for step in steps {
            let Some(lists) = step.scopes.map(|set| &self.lists[set.0 as usize]) else { continue };
            for &scope in lists.within.iter().flatten().chain(&lists.apart_from) {
                users.entry(scope).or_default().push(function.block_of(step.inst));
            }
        }
        for scope in self.declarations.values().flatten() {
            users.remove(scope);
        }
        if users.is_empty() {
            return;
        }
        let loops = LoopForest::new(function, &DomTree::new(function));
        for (scope, blocks) in users {
            let holds_all = |&id: &_| blocks.iter().all(|&block| loops.contains(id, block));
            let Some(id) = loops.ancestors(loops.loop_of(blocks[0])).find(holds_all) else {
                continue;
            };
            for block in function.predecessors(loops.header(id)) {
                if !loops.contains(id, block) {
                    self.renewals.entry(block).or_default().push(scope);
                }
            }
        }
    }
}

fn members(function: &Function, list: Option<Md>) -> Vec<Md> {
    let list = list.and_then(|list| function.node(list));
    list.iter().flat_map(|list| list.operands()).filter_map(MdOperand::as_node).collect()
}

fn by_domain(function: &Function, scopes: Vec<Md>) -> Vec<Vec<Md>> {
    let mut domains: Map<Md, Vec<Md>> = Map::default();
    for scope in scopes {
        if let Some(domain) = function.node(scope).and_then(|it| it.operands().get(1)?.as_node()) {
            domains.entry(domain).or_default().push(scope);
        }
    }
    domains.into_values().collect()
}
