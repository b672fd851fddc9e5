//! Compares a cache that has lived through edits with a fresh analysis.

use gyre_ir::{Block, Value};

use crate::{Cache, Expr, Node, Scev};

/// Something that a cache still says although it is no longer so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// The expression of a value.
    #[error("scalar evolution is stale about {0:?}")]
    Value(Value),
    /// The count of an exiting block.
    #[error("scalar evolution is stale about the exit from {0:?}")]
    Exit(Block),
}

impl Scev<'_> {
    /// Checks what is remembered about values and exits.
    ///
    /// Budgets make answers depend on the order of questions, so two may differ and both be true.
    /// They are wrong if they differ by a constant, or mention something that is gone.
    pub fn check(&mut self) -> Result<(), Mismatch> {
        let mut exprs: Vec<_> =
            self.cache.exprs.answers().map(|(value, &expr)| (value, expr)).collect();
        let mut exits: Vec<_> = self
            .cache
            .exit_counts
            .answers()
            .filter_map(|(key, it)| Some((key, it.exact()?)))
            .collect();
        exprs.sort_unstable();
        exits.sort_unstable();
        let mut cache = Cache { nodes: self.cache.nodes.clone(), ..Cache::default() };
        let mut fresh = Scev::new(self.function, self.dominators, self.loops, &mut cache);
        for (value, old) in exprs {
            let is_stale = fresh.is_gone(value) || {
                let new = fresh.expr(value);
                fresh.contradicts(old, new)
            };
            if is_stale {
                return Err(Mismatch::Value(value));
            }
        }
        for ((id, block), old) in exits {
            let is_there = self.loops.exists(id) && self.loops.contains(id, block);
            let is_stale = !is_there || {
                let new = fresh.exit_count(id, block).exact();
                fresh.contradicts(old, new)
            };
            if is_stale {
                return Err(Mismatch::Exit(block));
            }
        }
        Ok(())
    }

    fn is_gone(&self, value: Value) -> bool {
        self.function.as_inst(value).is_some_and(|inst| !self.function.has_inst(inst))
    }

    fn contradicts(&mut self, old: Expr, new: Option<Expr>) -> bool {
        let dangles = self.any_node(old, &mut |node| match *node {
            Node::Unknown(value) => self.is_gone(value),
            Node::Recurrence { id, .. } => !self.loops.exists(id),
            _ => false,
        });
        dangles
            || new.is_some_and(|new| {
                let (old, new) = self.widen_pair(old, new);
                let difference = self.sub(old, new);
                self.as_constant(difference).is_some_and(|it| !it.is_zero())
            })
    }
}
