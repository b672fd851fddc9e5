//! Whether the address of an object may have escaped before some instruction runs.

use gyre_alias::visit_captures;
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Attribute, Block, Function, IdSet, Inst, Value};
use smallvec::SmallVec;

/// An object with more captures counts as having escaped from the start.
const MOST_CAPTURES: usize = 16;
/// All searches together may pass each edge about this often.
const STEPS_PER_BLOCK: usize = 12;

/// Where one object has escaped.
struct Escaped {
    /// Each capture with its block, which outlasts it.
    captures: SmallVec<[(Inst, Block); 4]>,
    /// The blocks that can start after one of them.
    after: IdSet<Block>,
}

#[derive(Default)]
pub(crate) struct Captures {
    objects: Map<Value, Option<Box<Escaped>>>,
    /// The steps that are left, once the first search has begun.
    budget: Option<usize>,
    has_hidden_edges: Option<bool>,
}

impl Captures {
    pub(crate) fn reset(&mut self) {
        self.objects.clear();
        self.objects.shrink_to(256);
        (self.budget, self.has_hidden_edges) = (None, None);
    }

    /// Whether `inst`, or something that can run before it, may capture `root`.
    #[inline(never)]
    pub(crate) fn may_precede(&mut self, function: &Function, root: Value, inst: Inst) -> bool {
        let budget = self.budget.get_or_insert(STEPS_PER_BLOCK * function.block_capacity() + 64);
        let escaped = self
            .objects
            .entry(root)
            .or_insert_with(|| Escaped::of(function, root, budget).map(Box::new));
        let block = function.block_of(inst);
        let is_earlier = |&(capture, home): &(Inst, Block)| {
            home == block && !(function.has_inst(capture) && function.precedes(inst, capture))
        };
        escaped
            .as_ref()
            .is_none_or(|it| it.captures.iter().any(is_earlier) || it.after.contains(block))
            || self.has_hidden_edges(function)
    }

    /// After `setjmp`, control can go back along no edge, so nothing may be concluded from edges.
    pub(crate) fn has_hidden_edges(&mut self, function: &Function) -> bool {
        let module = function.module();
        let returns_twice = |attributes| module.attributes(attributes).has(Attribute::ReturnsTwice);
        *self.has_hidden_edges.get_or_insert_with(|| {
            (0..function.value_capacity()).map(Value::from_index).any(|value| {
                match function.as_inst(value) {
                    Some(inst) => function
                        .op(inst)
                        .call_site()
                        .is_some_and(|it| returns_twice(module.call_site(it).function)),
                    None => function
                        .as_global(value)
                        .and_then(|it| function.signature_of(it))
                        .is_some_and(|it| returns_twice(it.function)),
                }
            })
        })
    }
}

impl Escaped {
    fn of(function: &Function, root: Value, budget: &mut usize) -> Option<Self> {
        *budget = budget.checked_sub(1)?;
        let (mut captures, mut after) = (SmallVec::new(), IdSet::default());
        let note = |capture| {
            captures.push((capture, function.block_of(capture)));
            captures.len() <= MOST_CAPTURES
        };
        if !visit_captures(function, root, note) {
            return None;
        }
        let mut pending: SmallVec<[Block; 16]> =
            captures.iter().map(|it: &(Inst, Block)| it.1).collect();
        while let Some(block) = pending.pop() {
            for &next in function.successors(block) {
                *budget = budget.checked_sub(1)?;
                if after.insert(next) {
                    pending.push(next);
                }
            }
        }
        Some(Self { captures, after })
    }
}
