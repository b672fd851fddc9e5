//! Phi translation: what an address below a join is called at the end of one of its predecessors.

use gyre_alias::Location;
use gyre_domtree::DomTree;
use gyre_ir::{BinaryOp, Block, CastOp, Edge, Flags, Function, Inst, Op, Value};
use smallvec::SmallVec;

/// How many operations may lie between a phi and an address.
const MOST_OPERATIONS: u32 = 3;
/// How many users of a value are searched for a translated operation.
const MOST_USERS: usize = 32;

/// One edge into a join.
#[derive(Clone, Copy)]
pub(super) struct Translator<'a> {
    pub(super) function: &'a Function<'a>,
    pub(super) tree: &'a DomTree,
    pub(super) edge: Edge,
}

/// Where a value that is used below a join comes from.
pub(super) enum Origin {
    /// It is this along the edge.
    Value(Value),
    /// An operation below the join, which could be repeated on the edge.
    Operation(Inst),
    Opaque,
}

pub(super) fn is_above(function: &Function, tree: &DomTree, value: Value, join: Block) -> bool {
    function.defining_block(value).is_none_or(|home| home != join && tree.dominates(home, join))
}

impl Translator<'_> {
    pub(super) fn origin(self, value: Value) -> Origin {
        let (function, join) = (self.function, self.function.target(self.edge));
        let Some(inst) =
            function.as_inst(value).filter(|_| !is_above(function, self.tree, value, join))
        else {
            return Origin::Value(value);
        };
        match function.op(inst) {
            Op::Phi if function.block_of(inst) == join => {
                Origin::Value(function.phi_input(inst, self.edge))
            }
            Op::GetElementPtr(_) | Op::Cast(_) | Op::Binary(BinaryOp::Add | BinaryOp::Shl) => {
                Origin::Operation(inst)
            }
            _ => Origin::Opaque,
        }
    }

    /// Whether `value` can be computed on the edge.
    pub(super) fn can_repeat(self, value: Value) -> bool {
        self.can_repeat_within(value, MOST_OPERATIONS)
    }

    fn can_repeat_within(self, value: Value, depth: u32) -> bool {
        match self.origin(value) {
            Origin::Value(_) => true,
            Origin::Operation(inst) => {
                depth > 0
                    && self
                        .function
                        .operands(inst)
                        .iter()
                        .all(|&it| self.can_repeat_within(it, depth - 1))
            }
            Origin::Opaque => false,
        }
    }

    /// The names that `location` may have on the edge, if its base is an operation below the join.
    pub(super) fn twins(self, location: &Location) -> impl Iterator<Item = Location> {
        let same = self.existing(location.base, MOST_OPERATIONS).map(|base| (base, 0));
        let found = [same, self.stepped_back(location.base)].into_iter().flatten();
        found.filter_map(move |(base, more)| {
            location.moved_to(self.function, base, location.offset.checked_add(more)?)
        })
    }

    /// A value that is `value` on the edge, unless it is poison.
    fn existing(self, value: Value, depth: u32) -> Option<Value> {
        match self.origin(value) {
            Origin::Value(value) => Some(value),
            Origin::Operation(inst) => {
                let (operands, depth) =
                    (self.function.operands(inst).iter(), depth.checked_sub(1)?);
                let operands: SmallVec<[_; 4]> =
                    operands.map(|&it| self.existing(it, depth)).collect::<Option<_>>()?;
                let (start, step) = split_sum(self.function, operands[0]);
                match split_sum(self.function, value).1 {
                    back if back != 0 && back.checked_add(step) == Some(0) => Some(start),
                    _ => self.find(inst, &operands),
                }
            }
            Origin::Opaque => None,
        }
    }

    /// For `a[i + c]`, where `i` is `x + d` on the edge: an `a[x]`, and the bytes of `c + d` elements.
    fn stepped_back(self, address: Value) -> Option<(Value, i32)> {
        let (function, inst) = (self.function, self.function.as_inst(address)?);
        let (Op::GetElementPtr(element), &[array, index]) =
            (function.op(inst), function.operands(inst))
        else {
            return None;
        };
        let layout = function.module().layout()?;
        // A narrower index could wrap where the address does not.
        if function.ty(index).int_width()?
            != layout.index_width(function.ty(array).address_space()?)
        {
            return None;
        }
        let (counter, own) = split_sum(function, index);
        let (start, step) = split_sum(function, self.existing(counter, 0)?);
        let bytes =
            own.checked_add(step)?.checked_mul(layout.alloc_size(element)?.try_into().ok()?)?;
        Some((self.find(inst, &[self.existing(array, 0)?, start])?, bytes.try_into().ok()?))
    }

    /// An instruction above the edge that is like `model`, but has these operands.
    fn find(self, model: Inst, operands: &[Value]) -> Option<Value> {
        let function = self.function;
        let &used = operands.iter().rev().find(|&&it| function.as_constant(it).is_none())?;
        let is_twin = |&user: &Inst| {
            is_same_operation(function, user, model)
                && function.operands(user) == operands
                && function.ty(user.value()) == function.ty(model.value())
                && self.tree.dominates(function.block_of(user), self.edge.from)
        };
        function.users(used).take(MOST_USERS).find(is_twin).map(Inst::value)
    }
}

/// Whether two instructions give the same for the same operands, unless one gives poison.
fn is_same_operation(function: &Function, first: Inst, second: Inst) -> bool {
    let extends_sign = |inst| match function.op(inst) {
        Op::Cast(CastOp::ZExt) => function.flags(inst).contains(Flags::NNEG),
        op => op == Op::Cast(CastOp::SExt),
    };
    function.op(first) == function.op(second) || extends_sign(first) && extends_sign(second)
}

/// `value` as another plus a constant.
fn split_sum(function: &Function, value: Value) -> (Value, i64) {
    match function.as_op(value) {
        Some((Op::Binary(BinaryOp::Add), &[left, right])) => {
            function.as_int(right).and_then(|it| it.to_i64()).map_or((value, 0), |it| (left, it))
        }
        _ => (value, 0),
    }
}
